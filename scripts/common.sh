# shellcheck shell=bash
# Sourced by the other scripts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$root/build
# The private copies of the daemons' packages. Installing them would replace the system's logger.
daemon_root=$build/syslog-ng
# shellcheck disable=SC2034 # The scripts that source this file use it.
rsyslog_root=$build/rsyslog
export PKG_CONFIG_PATH=$daemon_root/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}

can_emulate() {
    [[ $(uname -m) == x86_64 ]]
}

test_packages=(
    bsdutils bzip2 chromium faketime fonts-dejavu-core logrotate lz4 lzip mount ncompress openssl
    poppler-utils python3-behave python3-cryptography python3-jsonschema python3-prometheus-client
    util-linux xz-utils zip zstd
)
! can_emulate || test_packages+=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
# shellcheck disable=SC2034
lint_packages=(clang-format clang-tidy python3-venv shellcheck)

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        die "failed: $*"
    }
}

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 "$@")
    if ((EUID == 0)); then
        quietly "${command[@]}"
    else
        quietly sudo "${command[@]}"
    fi
}

need_packages() {
    local package missing=()
    command -v dpkg-query >/dev/null ||
        die "this script needs Debian; elsewhere, run ./autogen.sh && ./configure && make"
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    apt_as_root update
    # Recommendations could bring in a logger, and a conflict could remove one.
    apt_as_root install -y --no-install-recommends --no-remove "${missing[@]}"
}
