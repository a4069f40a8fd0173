# In the checkout where hooks run: stages what a hook has rewritten, and writes to descriptor 3 how
# that differs from the tree in the first argument.
#
# In: BLOOM_RESTORED, the paths to leave out of that, one a line.
. "${0%/*}/common.sh"

git add --update
tree=$(git write-tree)
report tree "$tree"
[ -z "$BLOOM_RESTORED" ] || git reset --quiet "$1" -- $BLOOM_RESTORED
git diff-index --cached --patch --binary --no-ext-diff --no-textconv "$1" >&3
git read-tree -m -i "$tree"
