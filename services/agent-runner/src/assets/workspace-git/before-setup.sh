# Where someone has been before `setup`: notes what is uncommitted already, and so not `setup`'s.
. "${0%/*}/common.sh"

intact || rebuild
uncommitted_files | identify >.git/bloom-before-setup
