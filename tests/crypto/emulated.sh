#!/bin/bash
# Checks, under qemu-user, the back ends that this processor may be unable to run.
# Needs an x86-64 host with gcc, gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
# QEMU_AARCH64 and QEMU_X86_64 name other emulators, and CFLAGS replaces -O2.
set -euo pipefail

if (($# != 1)); then
    echo "usage: $0 BUILD_DIR" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/../.." && pwd -P)
out=$1/tests/crypto/emulated
qemu_aarch64=${QEMU_AARCH64:-qemu-aarch64}
qemu_x86_64=${QEMU_X86_64:-qemu-x86_64}
read -ra cflags <<<"${CFLAGS:--O2}"
faulty_emulator=77

need() {
    command -v "$1" >/dev/null && return
    echo "$0: $1 is missing; install $2" >&2
    exit 2
}

# Usage: build COMPILER BACKEND. Static, so that the emulator needs no libraries of the target.
build() {
    "$1" -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -fstack-protector-strong "${cflags[@]}" \
        -static -pthread -I"$root/lib" -DBACKEND="ql_backend_$2" -DEMULATE_"$2" -o "$out/$2" \
        "$root/lib/crypto/$2.c" "$root"/tests/crypto/{checks,emulated,reference,residue}.c
}

check_vaes() {
    local status=0
    "$qemu_x86_64" -cpu max "$out/vaes" || status=$?
    ((status == faulty_emulator)) || return "$status"
    echo "SKIP /vaes: $qemu_x86_64 gets VAES wrong. Set QEMU_X86_64 to a newer one, such as 10.0."
    echo "SKIP /vaes: 'make check' still runs its source, with each round done as two of AES-NI."
}

need gcc gcc
need aarch64-linux-gnu-gcc "gcc-aarch64-linux-gnu and libc6-dev-arm64-cross"
need "$qemu_aarch64" qemu-user
need "$qemu_x86_64" qemu-user
mkdir -p "$out"

build aarch64-linux-gnu-gcc armv8
"$qemu_aarch64" -cpu cortex-a53 "$out/armv8"

# The first processor with AES-NI has no AVX, so its registers are cleared in another way.
build gcc aesni
"$qemu_x86_64" -cpu Westmere "$out/aesni"

build gcc vaes
check_vaes
