# shellcheck shell=bash
# Debian systems in directories. Sourced after common.sh, and needs root.

# shellcheck disable=SC2154 # common.sh sets it.
chroots=$build/chroots
# Where a system has its copy of this tree.
tree=/src/quicklog
declare -A suites=([12]=bookworm [13]=trixie)

this_release() {
    # shellcheck source=/dev/null
    (. /etc/os-release && [[ $ID == debian ]] && echo "${VERSION_ID-}")
}

# Usage: check_release NUMBER
check_release() {
    [[ $1 && ${suites[$1]-} ]] || die "'$1' is not a Debian release that we build for: 12 or 13"
}

first_debian_archive() {
    # shellcheck disable=SC2016 # apt expands it.
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p
}

# DEBIAN_MIRROR, or else the archive that this machine's apt uses.
debian_mirror() {
    local mirror=${DEBIAN_MIRROR:-$(first_debian_archive)}
    [[ $mirror ]] || { apt_as_root update && mirror=$(first_debian_archive); }
    # Cloud images name a file that lists the mirrors.
    [[ $mirror != mirror+file:* ]] ||
        mirror=$(awk '/^[a-z]+:/ { print $1; exit }' "$(realpath -s "${mirror#*:}")")
    [[ $mirror ]] || die "apt knows no Debian archive here: name one in DEBIAN_MIRROR"
    echo "${mirror%/}"
}

# Usage: need_clean_system RELEASE. Keeps a minimal system in $chroots/RELEASE, only to be copied.
need_clean_system() {
    local system=$chroots/$1 mirror
    ((EUID == 0)) || die "needs root, for the chroot"
    [[ ! -d $system ]] || return 0
    say "making a Debian $1 system in ${system#"$root"/}"
    need_packages debootstrap debian-archive-keyring
    mirror=$(debian_mirror) || exit
    rm -rf "$system.new"
    mkdir -p "$system.new/etc/dpkg/dpkg.cfg.d"
    echo force-unsafe-io >"$system.new/etc/dpkg/dpkg.cfg.d/unsafe-io"
    quietly unshare --mount debootstrap --variant=minbase "${suites[$1]}" "$system.new" "$mirror"
    rm -f "$system.new"/var/cache/apt/archives/*.deb
    echo 'Acquire::Languages "none";' >"$system.new/etc/apt/apt.conf.d/no-languages"
    # No package may start a service.
    printf '#!/bin/sh\nexit 101\n' >"$system.new/usr/sbin/policy-rc.d"
    chmod +x "$system.new/usr/sbin/policy-rc.d"
    mv "$system.new" "$system"
}

# Usage: need_system RELEASE DIRECTORY. Makes DIRECTORY a copy of the clean system, if it is missing.
need_system() {
    need_clean_system "$1"
    [[ ! -d $2 ]] || return 0
    rm -rf "$2.new"
    cp -a "$chroots/$1" "$2.new"
    mv "$2.new" "$2"
}

# Usage: copy_sources DIRECTORY. What git tracks or would add; in a release tarball, all but build/.
copy_sources() {
    mkdir -p "$1"
    if [[ -e $root/.git ]]; then
        git -C "$root" ls-files -z --cached --others --exclude-standard |
            tar -C "$root" --null --ignore-failed-read -T - -c
    else
        tar -C "$root" --anchored --exclude=./build -c .
    fi | tar -C "$1" -x
}

# Usage: copy_tree SYSTEM. Replaces the sources, and keeps what the last run built.
copy_tree() {
    [[ ! -d $1$tree ]] || find "$1$tree" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
    copy_sources "$1$tree"
}

# Usage: in_system SYSTEM COMMAND... Runs it in the tree's copy.
in_system() {
    local system=$1
    shift
    cp -L --remove-destination /etc/resolv.conf /etc/hosts "$system/etc/"
    "$root/scripts/enter" "$system" env -C "$tree" "$@"
}
