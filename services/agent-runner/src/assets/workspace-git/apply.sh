# Applies the patch on standard input to the files: all of it, or none.
. "${0%/*}/common.sh"

if git apply --whitespace=nowarn; then report applied yes; fi
