#!/bin/sh
# The build must refuse an include that goes against the table in scripts/check-includes.
set -eu

top=$(cd "${srcdir:-$(dirname "$0")/..}" && pwd)
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
for folder in lib cli include modules rsyslog-plugin; do cp -R "$top/$folder" "$tree"; done
chmod -R u+w "$tree"

fail() {
    echo "$*" >&2
    cat "$tree/output" >&2
    exit 1
}

# Usage: check_with FILE HEADER COMMAND..., which runs while the tree has FILE.
check_with() {
    file=$tree/$1 status=0
    mkdir -p "${file%/*}"
    echo "#include $2" >"$file"
    shift 2
    "$@" >"$tree/output" 2>&1 || status=$?
    rm "$file"
    return "$status"
}

allows() {
    check_with "$1" "$2" "$top/scripts/check-includes" "$tree" || fail "$1 may include $2"
}

# Usage: refuses FILE HEADER MESSAGE
refuses() {
    ! check_with "$1" "$2" "$top/scripts/check-includes" "$tree" || fail "$1 may not include $2"
    grep -q "^$1:1: error: $3" "$tree/output" || fail "the message for $1 should say: $3"
}

allows lib/explain/new.c '"prove/losses.h"'
allows lib/explain/new.c '"crypto/secret.h"'
allows lib/prove/stream/new.c '"../losses.h"'
allows cli/html/new.c '"../args.h"'
allows cli/new.c '<quicklog/audit.h>'

refuses lib/prove/new.c '"explain/findings.h"' 'lib/prove may not use lib/explain'
refuses lib/prove/new.c '<explain/findings.h>' 'lib/prove may not use lib/explain'
refuses lib/prove/new.c '"prove/../explain/findings.h"' 'lib/prove may not use lib/explain'
refuses lib/prove/stream/new.h '"../../explain/findings.h"' 'lib/prove may not use lib/explain'
refuses lib/prove/new.c '"state/dir.h"' 'lib/prove may not use lib/state'
refuses lib/stream/new.c '"writer/writer.h"' 'lib/stream may not use lib/writer'
refuses lib/collector/new.c '"explain/findings.h"' 'lib/collector may not use lib/explain'
refuses cli/new.c '"prove/losses.h"' 'cli may not use lib/prove'
refuses modules/quicklog/new.c '"crypto/secret.h"' 'modules may not use lib/crypto'
refuses lib/unlisted/new.c '<stdio.h>' 'lib/unlisted has no row'

! check_with lib/prove/new.c '"explain/findings.h"' "${MAKE:-make}" -s all checked_tree="$tree" ||
    fail "make should have failed"
grep -q 'lib/prove may not use lib/explain' "$tree/output" || fail "make failed for another reason"
