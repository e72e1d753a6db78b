# shellcheck shell=bash
# Sourced by each engine script. Any exit stops the engine and deletes $tmp.
set -euo pipefail

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

failed_start() {
  tail -n 40 "$tmp"/*.log >&2 || true
  die "$*"
}

free_port() {
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

# install_once DIRECTORY VERSION COMMAND...: runs COMMAND unless DIRECTORY holds VERSION.
# The marker is written last, so an interrupted install is repeated.
install_once() {
  local directory=$1 version=$2
  mkdir -p "$cache"
  (
    if command -v flock >/dev/null; then flock 9; fi
    [[ $(cat "$directory/.installed" 2>/dev/null) != "$version" ]] || exit 0
    echo "Installing into $directory"
    rm -rf "$directory"
    "${@:3}"
    echo "$version" >"$directory/.installed"
  ) >&2 9>"$directory.lock"
}

create_conda_environment() {
  command -v micromamba >/dev/null || die "cannot install ${*:2}: put micromamba on PATH and try again"
  micromamba create -q -y -p "$1" --override-channels -c conda-forge "${@:2}"
}

# conda_install DIRECTORY PACKAGE...
conda_install() {
  install_once "$1" "${*:2}" create_conda_environment "$@"
}

create_virtual_environment() {
  [[ -x $root/.venv/bin/uv ]] || make -C "$root" "$root/.venv/bin/uv"
  "$root/.venv/bin/python" -m venv --without-pip "$1"
  "$root/.venv/bin/uv" pip install --quiet --no-deps --python "$1/bin/python" --requirement "$2"
}

# python_install NAME: installs requirements/NAME.lock into the virtual environment $cache/venv-NAME.
python_install() {
  local lock_file=$engines/requirements/$1.lock
  install_once "$cache/venv-$1" "$(cat "$root/.python-version" "$lock_file" | cksum)" \
    create_virtual_environment "$cache/venv-$1" "$lock_file"
}

# activate_environment [NAME]: puts NAME's virtual environment first on PATH, or by default the repository's.
activate_environment() {
  if (($#)); then
    python_install "$1"
    export PATH=$cache/venv-$1/bin:$PATH
  else
    [[ -x $root/.venv/bin/dbt ]] || make -C "$root" .venv/.installed >&2
    export PATH=$root/.venv/bin:$PATH
  fi
}

# write_profile: makes the YAML fields on stdin the only target of the profile hindsight_test.
write_profile() {
  mkdir -p "$tmp/profiles"
  {
    printf '%s\n' 'hindsight_test:' '  target: dev' '  outputs:' '    dev:'
    sed 's/^/      /'
  } >"$tmp/profiles/profiles.yml"
  export DBT_PROFILES_DIR=$tmp/profiles
}

# run_if_own_profile COMMAND...: with HINDSIGHT_PROFILES_DIR set, runs COMMAND on that profile and starts no engine.
run_if_own_profile() {
  [[ ${HINDSIGHT_PROFILES_DIR:-} ]] || return 0
  [[ -f $HINDSIGHT_PROFILES_DIR/profiles.yml ]] ||
    die "HINDSIGHT_PROFILES_DIR is $HINDSIGHT_PROFILES_DIR, which has no profiles.yml"
  DBT_PROFILES_DIR=$(cd "$HINDSIGHT_PROFILES_DIR" && pwd)
  export DBT_PROFILES_DIR
  run "$@"
}

# start_server NAME COMMAND...: runs COMMAND until this script exits, with its output in $tmp/NAME.log.
start_server() {
  (cd "$tmp" && exec "${@:2}") >"$tmp/$1.log" 2>&1 &
  server_pids+=($!)
}

# wait_until COMMAND...: polls COMMAND, and fails if a server exits or 300 seconds pass.
wait_until() {
  local deadline=$((SECONDS + 300)) pid
  until "$@" 2>"$tmp/probe.log"; do
    for pid in "${server_pids[@]}"; do kill -0 "$pid" 2>/dev/null || failed_start "the server exited while starting"; done
    ((SECONDS < deadline)) || failed_start "the server was not ready after 300 seconds"
    sleep 0.5
  done
}

is_listening() {
  (: <"/dev/tcp/127.0.0.1/$1")
}

# Bash delays traps until a foreground command ends, so COMMAND runs as a job that keeps stdin and Ctrl-C.
run() {
  local status=0
  (trap - INT QUIT && exec "$@") <&0 &
  command_pid=$!
  wait "$command_pid" || status=$?
  command_pid=
  exit "$status"
}

clean_up() {
  set +e
  trap '' HUP INT TERM
  if [[ $command_pid ]]; then
    # Ctrl-C has already reached COMMAND, which may want to print a summary.
    [[ $1 == 130 ]] || kill "$command_pid" 2>/dev/null
    wait "$command_pid"
  fi
  if declare -F stop_engine >/dev/null; then stop_engine; fi
  if ((${#server_pids[@]})); then
    kill -KILL "${server_pids[@]}"
    wait "${server_pids[@]}"
  fi 2>/dev/null
  rm -rf "$tmp"
}

(($#)) || die "usage: ${0##*/} COMMAND..."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hindsight
engines=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=${engines%/*/*}
command_pid=
server_pids=()
HINDSIGHT_ENGINE=$(basename "$0" .sh)
export HINDSIGHT_ENGINE DO_NOT_TRACK=1
tmp=$(mktemp -d "${TMPDIR:-/tmp}/hindsight.XXXXXX")
trap 'clean_up $?' EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM
