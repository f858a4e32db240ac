# shellcheck shell=bash
# Sourced by the programs that start the containers.
set -euo pipefail

wait_for_file() {
    for _ in {1..3000}; do
        [[ ! -e $1 ]] || return 0
        sleep 0.2
    done
    echo "gave up waiting for $1" >&2
    exit 1
}

# Usage: hand_over FILE COMMAND... The reader never sees a part of the command's output.
hand_over() {
    "${@:2}" >"$1.new"
    mv "$1.new" "$1"
}

make_state() {
    quicklog init --state /data/state --seed /join/seed --json |
        sed -En 's/.*"installation": *"([0-9a-f]+)".*/\1/p'
}

join_fleet() {
    [[ ! -d /data/state ]] || return 0
    wait_for_file /join/seed
    hand_over /join/installation make_state
}

# Usage: become_syslog_ng NAME. A container lacks some capabilities that the daemon would ask for.
become_syslog_ng() {
    mkdir -p /data/queue
    exec syslog-ng --foreground --no-caps --persist-file /data/queue/persist \
        --cfgfile "/cluster/conf/$1.conf"
}
