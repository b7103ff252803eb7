# Stock Caddy, made able to run with no root and no capabilities.
# Pinned: from 2.11.7 Caddy cuts a stream that is silent for a minute, as an idle bot's can be.
FROM caddy:2.11.2-alpine
# A copy has no file capability, which would stop the program from starting once all are dropped.
RUN cp /usr/bin/caddy /tmp/caddy \
 && mv /tmp/caddy /usr/bin/caddy \
 && install -d -o 10001 -m 700 /state
ENV XDG_DATA_HOME=/state XDG_CONFIG_HOME=/state
USER 10001
