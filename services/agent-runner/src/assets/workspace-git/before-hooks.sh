# In the checkout where hooks run: undoes what `setup` did to tracked files, and reports the tree
# that is staged. With an argument, it stages that commit's files instead.
. "${0%/*}/common.sh"

[ $# -eq 0 ] || git read-tree --reset -u "$1"
git checkout-index --all --force
git update-index -q --refresh
report tree "$(git write-tree)"
