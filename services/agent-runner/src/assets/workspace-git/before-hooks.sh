# In the checkout where hooks run: undoes what `setup` did to tracked files, and reports the tree
# that is staged.
. "${0%/*}/common.sh"

git checkout-index --all --force
git update-index -q --refresh
report tree "$(git write-tree)"
