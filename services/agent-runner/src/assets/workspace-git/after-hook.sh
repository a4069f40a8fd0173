# In the checkout where hooks run: stages what a hook has rewritten of the change's own files, and
# writes to descriptor 3 how all that is staged differs from the tree in the first argument.
# Reports the tree of the files as they stand, which shows whether the hook rewrote any at all.
#
# In: BLOOM_RESTORED, the paths to leave out of that, one a line.
. "${0%/*}/common.sh"

# Git would commit a rewrite of any other file only if the hook had staged it.
paths diff-tree -r --name-only HEAD "$1" >.git/bloom-touched
paths diff-files --name-only | grep -Fxf .git/bloom-touched | tr '\n' '\0' |
  git update-index --remove -z --stdin
tree=$(git write-tree)
git add --update
report tree "$(git write-tree)"
git read-tree -m -i "$tree"
[ -z "$BLOOM_RESTORED" ] || git reset --quiet "$1" -- $BLOOM_RESTORED
git diff-index --cached --patch --binary --no-ext-diff --no-textconv "$1" >&3
git read-tree -m -i "$tree"
git update-index -q --refresh
