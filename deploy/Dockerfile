# One image serves every service. The first stage compiles the rules into a wheel.
FROM python:3.11-bookworm AS build
WORKDIR /source
COPY constraints.txt pyproject.toml setup.py MANIFEST.in README.md LICENSE ./
COPY tools tools
COPY proto proto
COPY src src
COPY services services
# The dashboard offers authors the plain wheel, which installs on any system.
RUN CARDARENA_COMPILE=0 pip wheel --no-deps --wheel-dir /plain . \
 && rm -rf build \
 && pip wheel --no-deps --wheel-dir /wheels . \
 && python -m venv /opt/cardarena \
 && /opt/cardarena/bin/pip install --no-cache-dir --constraint constraints.txt /wheels/*.whl
# Packages that bring games, and that hosted bots may import, as pip names them, with spaces.
ARG GAME_PACKAGES=""
ARG BOT_PACKAGES=""
RUN test -z "$GAME_PACKAGES$BOT_PACKAGES" \
 || /opt/cardarena/bin/pip install --no-cache-dir --constraint constraints.txt \
    $GAME_PACKAGES $BOT_PACKAGES

FROM python:3.11-slim-bookworm
# Node and Java are part of the runtime that hosted bots are promised.
RUN mkdir -p /usr/share/man/man1 \
 && apt-get update \
 && apt-get install --yes --no-install-recommends nodejs openjdk-17-jre-headless \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --system --uid 10001 --no-create-home cardarena
# The official image has no bytecode for the standard library, and a read-only container can keep none.
RUN python -m compileall -q -j 0 -x '/(test|tests|lib2to3)/' "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"
COPY --from=build /opt/cardarena /opt/cardarena
COPY --from=build /wheels /plain /opt/wheels/
ENV CARDARENA_WHEEL_FOLDER=/opt/wheels
ENV PATH=/opt/cardarena/bin:$PATH PYTHONUNBUFFERED=1 OPENBLAS_NUM_THREADS=1
USER 10001
CMD ["cardarena", "--help"]
