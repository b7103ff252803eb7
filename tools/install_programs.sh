#!/usr/bin/env bash
# Installs the programs that the tests need and PATH lacks. What it cannot install, it names.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PWD/.tools/bin:$PATH"

has() { command -v "$1" >/dev/null; }
lacking=()

# As root, or through sudo where that can ask for a password or needs none.
can_apt() {
    has apt-get && { ((EUID == 0)) || { has sudo && { [[ -t 0 ]] || sudo -n true 2>/dev/null; }; }; }
}
apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@")
    if ((EUID == 0)); then "${command[@]}"; else sudo "${command[@]}"; fi
}

packages=()
need() { has "$1" || packages+=("${@:2}"); }
need gcc gcc libc6-dev
[[ -f $(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] || packages+=(python3-dev)
need git git
need ps procps
need redis-server redis-server
need "${CARDARENA_CHROMIUM:-chromium}" chromium
need node nodejs
need npm npm
need javac default-jdk-headless
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null ||
    compgen -G '/opt/homebrew/opt/postgresql*/bin/initdb' >/dev/null || need initdb postgresql
if ((${#packages[@]})); then
    if can_apt; then
        echo "Installing with apt-get: ${packages[*]}"
        apt_get update && apt_get install --yes --no-install-recommends "${packages[@]}" ||
            lacking+=("${packages[@]}")
    else
        lacking+=("${packages[@]}")
    fi
fi

# Debian's builds of these two are too old, so they go into .tools, from conda-forge.
from_conda=()
caddy version 2>/dev/null | grep -qE '^v?2\.(1[1-9]|[2-9][0-9])' || from_conda+=('caddy>=2.11')
docker compose version &>/dev/null || docker-compose ls --help &>/dev/null || from_conda+=(docker-compose)
if ((${#from_conda[@]})); then
    if conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "Installing into .tools: ${from_conda[*]}"
        [[ -d .tools/conda-meta ]] && step=install || step=create
        [[ $step == install ]] || rm -rf .tools
        "$conda" "$step" --yes --quiet --prefix "$PWD/.tools" --override-channels --channel conda-forge "${from_conda[@]}"
    else
        lacking+=("${from_conda[@]}" "(micromamba would fetch ${from_conda[*]})")
    fi
fi

# Unpacked rather than installed, which would start a Prometheus server.
unpack_promtool() {
    has apt-get || return
    apt-cache show prometheus &>/dev/null || { can_apt && apt_get update; } || return
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    (cd "$scratch" && { apt-get download -qq promtool 2>/dev/null || apt-get download -qq prometheus; }) &&
        dpkg --extract "$scratch"/*.deb "$scratch/files" &&
        install -D "$scratch/files/usr/bin/promtool" .tools/bin/promtool
}
has promtool || unpack_promtool || lacking+=(promtool)

if ((${#lacking[@]})); then
    cat >&2 <<END
error: install these yourself, which go by their Debian names here: ${lacking[*]}
Meanwhile \`make check\` needs none of them, and \`make run-tests\` runs all that it can.
END
    exit 1
fi
