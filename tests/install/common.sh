# shellcheck shell=bash
# Sourced by the checks, which scripts/test-packages runs as root in a system that it throws away.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

[[ -d /packages && $PWD == /src/quicklog ]] || {
    echo "this changes the system that it runs on: use scripts/test-packages" >&2
    exit 1
}

# Usage: check WHAT COMMAND... Ends the run if COMMAND fails. Its output is left in /tmp/output.
check() {
    local what=$1
    shift
    "$@" >/tmp/output.new 2>&1 || {
        cat /tmp/output.new
        echo "FAILED: $what"
        exit 1
    }
    mv /tmp/output.new /tmp/output
    echo "ok $what"
}

# Usage: exits CODE COMMAND...
exits() {
    local status=0
    "${@:2}" || status=$?
    ((status == $1))
}

# Whether the last check's output has this text.
said() {
    cat /tmp/output
    grep -qF -- "$1" /tmp/output
}

eventually() {
    for _ in {1..600}; do
        ! "$@" || return 0
        sleep 0.1
    done
    return 1
}

apt_install() {
    apt-get install -y --no-install-recommends "$@"
}

# Usage: install_ours PACKAGE...
install_ours() {
    local package files=()
    for package; do files+=(/packages/"$package"_*.deb); done
    apt_install "${files[@]}"
}

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# Usage: seals DAEMON_COMMAND... Runs the daemon on a new state, and audits what it wrote.
seals() {
    local daemon
    rm -rf /var/lib/quicklog /tmp/audit.key /tmp/export /var/log/{auth.log,syslog,user.log} /dev/log
    check "init makes the default state" quicklog init --key-out /tmp/audit.key
    "$@" &
    daemon=$!
    check "$1 starts" eventually test -S /dev/log
    logger --socket /dev/log --priority auth.info --tag sshd 'Accepted publickey for alice'
    check "$1 writes auth.log" eventually grep -qs alice /var/log/auth.log
    check "auth.log is private" test "$(stat -c '%U %G %a' /var/log/auth.log)" = 'root adm 640'
    kill "$daemon"
    check "$1 stops" wait "$daemon"
    check "the logs are exported" quicklog export --out /tmp/export
    check "the export is intact" quicklog verify --key /tmp/audit.key --evidence /tmp/export
    check "cat runs" quicklog cat --key /tmp/audit.key /var/log/auth.log --evidence /var/lib/quicklog
    check "the message is among the verified" said 'Accepted publickey for alice'
    sed -i s/alice/carol/ /var/log/auth.log
    check "an edit is caught" exits 1 quicklog verify --key /tmp/audit.key
}

# Usage: pins_its_series PACKAGE DAEMON
pins_its_series() {
    local major minor depends
    IFS=. read -r major minor _ <<<"$(dpkg-query -W -f '${Version}' "$2")"
    depends=$(dpkg-query -W -f '${Depends}' "$1")
    echo "$depends"
    [[ $depends == *"$2 (>= $major.$minor)"* && $depends == *"$2 (<< $major.$((minor + 1))~)"* ]]
}

# Usage: removal_warns_of FILE PACKAGE. Installs the package again afterwards.
removal_warns_of() {
    check "$2 is removed" dpkg --remove "$2"
    check "its removal warns" said "still uses QuickLog"
    check "the warning names $1" said "$1"
    check "$2 installs again" dpkg --install /packages/"$2"_*.deb
}

removal_is_quiet() {
    check "$1 is removed" dpkg --remove "$1"
    check "its removal does not warn of a comment" exits 1 said WARNING
    check "$1 installs again" dpkg --install /packages/"$1"_*.deb
}

# Usage: purge_keeps_state PACKAGE...
purge_keeps_state() {
    find /var/lib/quicklog -type f -exec sha256sum {} + >/tmp/state.sums
    check "nothing of ours is in logrotate.d" exits 1 grep logrotate <(dpkg -L "$@")
    check "$* are purged" dpkg --purge "$@"
    check "the purge says what it keeps" said "keeping /var/lib/quicklog"
    check "the state is as it was" sha256sum --check /tmp/state.sums
}

# The stock configurations read the kernel's log and write to the console, which are the machine's.
rm -f /dev/console
mknod /tmp/kmsg c 0 0
[[ ! -e /proc/kmsg ]] || mount --bind /tmp/kmsg /proc/kmsg
check "apt has its indexes" apt-get update
