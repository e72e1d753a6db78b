#!/usr/bin/env bash
# Usage: bigquery.sh COMMAND...
# Runs COMMAND with dbt-bigquery against local-bigquery, an emulator, on 127.0.0.1.
# ZetaSQL, Google's analyzer, checks each statement before the emulator runs it.

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

activate_environment bigquery
run_if_own_profile "$@"

export AWS_EC2_METADATA_DISABLED=true NO_GCE_CHECK=true
python_install bigquery-emulator
port=$(free_port)
start_server bigquery "$cache/venv-bigquery-emulator/bin/python" "$engines/bigquery_server.py" "$port" "$tmp/data"
wait_until is_listening "$port"

write_profile <<EOF
type: bigquery
method: oauth-secrets
token: dummy
api_endpoint: http://127.0.0.1:$port
project: hindsight
schema: analytics
job_retries: 0
EOF
run "$@"
