#!/usr/bin/env bash
# Usage: trino.sh COMMAND...
# Runs COMMAND against a throwaway Trino coordinator and worker on 127.0.0.1:$HINDSIGHT_PORT.
# The catalog `iceberg` keeps its data in $HINDSIGHT_WAREHOUSE. HINDSIGHT_TRINO_HEAP sets each node's heap.

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

activate_environment
run_if_own_profile "$@"

conda_install "$cache/trino" trino-server=434 openjdk=17
server=$cache/trino/opt/trino-server
port=$(free_port)
export AWS_EC2_METADATA_DISABLED=true

mkdir -p "$tmp"/{etc/catalog,plugin,warehouse}
ln -s "$server"/plugin/{iceberg,memory} "$tmp/plugin/"
echo connector.name=memory >"$tmp/etc/catalog/memory.properties"
cat >"$tmp/etc/catalog/iceberg.properties" <<EOF
connector.name=iceberg
iceberg.catalog.type=TESTING_FILE_METASTORE
hive.metastore.catalog.dir=file://$tmp/warehouse
iceberg.extended-statistics.collect-on-write=false
EOF

jvm=(
  "-Xmx${HINDSIGHT_TRINO_HEAP:-2G}"
  -XX:+ExitOnOutOfMemoryError
  -Djdk.attach.allowAttachSelf=true
  "-Djava.io.tmpdir=$tmp"
  -Xmn600M
  -XX:ReservedCodeCacheSize=512M
  -XX:+UseSerialGC
  # The optimizing compiler takes half the processor time of a short run unless it inlines less.
  -XX:MaxInlineLevel=4
  -XX:FreqInlineSize=70
  -XX:InlineSmallCode=700
)

# start_node NAME PROPERTY...
start_node() {
  cat >"$tmp/etc/$1.properties" <<EOF
node.id=$1
node.environment=hindsight
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
discovery.uri=http://127.0.0.1:$port
plugin.dir=$tmp/plugin
task.concurrency=1
redistribute-writes=false
scale-writers=false
query.max-hash-partition-count=1
query.min-hash-partition-count=1
query.max-history=10
query.min-expire-age=10s
task.info.max-age=10s
EOF
  printf '%s\n' "${@:2}" >>"$tmp/etc/$1.properties"
  start_server "$1" "$cache/trino/bin/java" "${jvm[@]}" -cp "$server/lib/*" \
    "-Dconfig=etc/$1.properties" io.trino.server.TrinoServer
}

sql() {
  python3 - "$port" "$@" <<'EOF'
import json, sys
from urllib.request import ProxyHandler, Request, build_opener

fetch = build_opener(ProxyHandler({})).open
for statement in sys.argv[2:]:
    url, body = f"http://127.0.0.1:{sys.argv[1]}/v1/statement", statement.encode()
    while url:
        reply = json.load(fetch(Request(url, body, {"X-Trino-User": "hindsight"}), timeout=60))
        if "error" in reply:
            sys.exit(reply["error"]["message"])
        url, body = reply.get("nextUri"), None
EOF
}

start_node coordinator coordinator=true node-scheduler.include-coordinator=false "http-server.http.port=$port"
start_node worker coordinator=false http-server.http.port=0

is_ready() {
  grep -qs 'SERVER STARTED' "$tmp/coordinator.log" && grep -qs 'SERVER STARTED' "$tmp/worker.log" &&
    sql 'create schema if not exists iceberg.ready' \
      'create or replace table iceberg.ready.probe as select 1 as n' \
      'drop table iceberg.ready.probe' 'drop schema iceberg.ready'
}
wait_until is_ready

write_profile <<EOF
type: trino
method: none
cert: true
host: 127.0.0.1
port: $port
user: hindsight
database: iceberg
schema: analytics
EOF
export HINDSIGHT_PORT=$port HINDSIGHT_WAREHOUSE=$tmp/warehouse
run "$@"
