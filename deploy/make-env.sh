#!/bin/sh
# Writes .env, beside docker-compose.yml, with fresh secrets. It never overwrites one.
set -eu
cd "$(dirname "$0")/.."

fail() {
    echo "error: $1" >&2
    exit 2
}

usage="usage: deploy/make-env.sh [HOST [public-ca | private-ca | own-certificate]]"
host=${1:-}
tls=${2:-public-ca}
[ $# -le 2 ] || fail "$usage"
case $tls in public-ca | private-ca | own-certificate) ;; *) fail "$usage" ;; esac
case $host in
    -*) fail "$usage" ;;
    *[!A-Za-z0-9.-]*) fail "give the host alone, such as arena.example.org" ;;
esac
if [ -n "$host" ] && [ "$tls" = public-ca ]; then
    case $host in
        *.*[A-Za-z]*) ;;
        *) fail "a public certificate needs a domain name: for $host, add private-ca" ;;
    esac
fi
[ ! -e .env ] || fail ".env exists, and the database knows its password: edit it instead"

settings="# Keep this file private. docs/operations.md says what else it can hold."
for name in CARDARENA_SECRET CARDARENA_RUNNER_SECRET CARDARENA_ORGANISER_PASSWORD \
    POSTGRES_PASSWORD REDIS_PASSWORD GRAFANA_PASSWORD; do
    secret=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
    [ ${#secret} -eq 48 ] || fail "cannot read /dev/urandom"
    settings="$settings
$name=$secret"
done
url=http://127.0.0.1:8000
if [ -n "$host" ]; then
    url=https://$host
    settings="$settings

PROXY_HOST=$host
PROXY_TLS=$tls
PUBLISH_HTTP=0.0.0.0:80:8080
PUBLISH_GRPC=0.0.0.0:443:8443
CARDARENA_PUBLIC_URL=$url
CARDARENA_PUBLIC_SERVER=tls://$host:443"
fi

umask 077
set -C
printf '%s\n' "$settings" >.env
echo "Wrote .env. After \`docker compose up -d\`, the arena is at $url"
echo "Sign in at $url/organiser with CARDARENA_ORGANISER_PASSWORD from .env."
