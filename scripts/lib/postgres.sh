# shellcheck shell=bash
# A throwaway PostgreSQL.

source scripts/lib/common.sh

# Debian keeps the server's programs off PATH.
postgres_programs() {
  local initdb
  initdb=$(command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' | sort -V | tail -n 1) ||
    fail "The tests need the PostgreSQL server's programs. Install the package postgresql."
  dirname "$initdb"
}

# PostgreSQL refuses to run as root.
as_database_owner() {
  if ((EUID == 0)); then
    (cd / && runuser -u nobody -- "$@")
  else
    "$@"
  fi
}

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# with_postgres COMMAND...: runs the command with BERTH_TEST_POSTGRES_URL naming a new cluster.
with_postgres() (
  programs=$(postgres_programs)
  port=$(free_port)
  folder=$(as_database_owner mktemp -d)
  pg_ctl=(as_database_owner "$programs/pg_ctl" --pgdata "$folder/data" --silent)
  trap '"${pg_ctl[@]}" stop --mode immediate || true; rm -rf "$folder"' EXIT

  as_database_owner "$programs/initdb" --pgdata "$folder/data" --username berth --auth trust \
    --encoding UTF8 --no-locale --no-sync >/dev/null
  "${pg_ctl[@]}" start --log "$folder/log" \
    --options "-h 127.0.0.1 -p $port -k $folder -c fsync=off -c max_connections=500" ||
    fail "PostgreSQL did not start: $(<"$folder/log")"

  BERTH_TEST_POSTGRES_URL=postgres://berth@127.0.0.1:$port/postgres "$@"
)
