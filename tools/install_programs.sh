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
need c++ g++
need cargo cargo
need git git
need ps procps
need redis-server redis-server
need "${CARDARENA_CHROMIUM:-chromium}" chromium
need firefox-esr firefox-esr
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

from_conda() {
    local prefix=$PWD/$1 conda step=create
    shift
    if conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "Installing into .tools: $*"
        [[ -d $prefix/conda-meta ]] && step=install || rm -rf "$prefix"
        "$conda" "$step" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    else
        lacking+=("$@" "(micromamba would fetch $*)")
    fi
}

# Debian's builds of these are too old. Caddy is the version that deploy/proxy pins.
too_old=()
caddy version 2>/dev/null | grep -qE '^v?2\.11\.2( |$)' || too_old+=(caddy=2.11.2)
docker compose version &>/dev/null || docker-compose ls --help &>/dev/null || too_old+=(docker-compose)
((${#too_old[@]} == 0)) || from_conda .tools "${too_old[@]}"
# Apart, so that the sandbox is tried with both an older Node and a newer.
[[ -x .tools/newer/bin/node ]] || from_conda .tools/newer 'nodejs>=24'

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
