#!/usr/bin/env bash
# Usage: snowflake.sh COMMAND...
# Runs COMMAND with dbt-snowflake against fakesnow, an emulator, on 127.0.0.1.

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

activate_environment snowflake
export AWS_EC2_METADATA_DISABLED=true NO_GCE_CHECK=true SNOWFLAKE_DISABLE_PLATFORM_DETECTION=true
run_if_own_profile "$@"

python_install snowflake-emulator
port=$(free_port)
start_server fakesnow "$cache/venv-snowflake-emulator/bin/python" "$engines/snowflake_server.py" "$port"
wait_until is_listening "$port"

write_profile <<EOF
type: snowflake
host: 127.0.0.1
port: $port
protocol: http
account: emulator
user: dummy
password: dummy
database: hindsight
schema: analytics
EOF
run "$@"
