#!/usr/bin/env bash
# Usage: postgres.sh COMMAND...
# Runs COMMAND against a throwaway PostgreSQL on 127.0.0.1:$HINDSIGHT_PORT (user and database: hindsight).
# HINDSIGHT_POSTGRES_VERSION selects another release from conda-forge.

stop_engine() {
  if [[ -f $tmp/data/postmaster.pid ]]; then pg pg_ctl stop -D data -m immediate -s; fi
}

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

activate_environment
run_if_own_profile "$@"

# PostgreSQL does not run as root, and the user that runs it instead cannot read root's home directory.
as_owner=(env)
if ((EUID == 0)); then
  as_owner=(runuser -u nobody --)
  chown nobody "$tmp"
  cache=/var/cache/hindsight
  umask 022
fi

version=${HINDSIGHT_POSTGRES_VERSION:-18.6}
conda_install "$cache/postgres-$version" "postgresql=$version"
bin=$cache/postgres-$version/bin

pg() {
  (cd "$tmp" && "${as_owner[@]}" "$bin/$1" "${@:2}")
}

port=$(free_port)
pg initdb -D data -U hindsight -A trust -E UTF8 --locale C.UTF-8 --no-sync >"$tmp/server.log" 2>&1 ||
  failed_start "initdb failed"
cat >>"$tmp/data/postgresql.conf" <<EOF
listen_addresses = '127.0.0.1'
port = $port
unix_socket_directories = ''
fsync = off
shared_buffers = 1GB
work_mem = 64MB
max_wal_size = 4GB
EOF
{
  pg postgres --single -D data postgres <<<'create database hindsight' &&
    pg pg_ctl start -D data -w
} >>"$tmp/server.log" 2>&1 || failed_start "PostgreSQL did not start"

write_profile <<EOF
type: postgres
host: 127.0.0.1
port: $port
user: hindsight
password: ""
dbname: hindsight
schema: analytics
EOF
export HINDSIGHT_PORT=$port
run "$@"
