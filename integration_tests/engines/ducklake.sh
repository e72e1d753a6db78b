#!/usr/bin/env bash
# Usage: ducklake.sh COMMAND...
# Runs COMMAND with dbt-duckdb on a throwaway DuckLake catalog.

# shellcheck source-path=SCRIPTDIR source=common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

activate_environment ducklake
run_if_own_profile "$@"

extensions=("$cache"/venv-ducklake/lib/*/site-packages/duckdb_extension_ducklake/extensions/*/*.duckdb_extension)
write_profile <<EOF
type: duckdb
path: ":memory:"
config_options: {extension_directory: "$tmp/extensions"}
extensions: ["${extensions[0]}"]
attach: [{path: "ducklake:$tmp/lake.ducklake", alias: lake}]
settings: {search_path: lake.main}
database: lake
schema: analytics
EOF
run "$@"
