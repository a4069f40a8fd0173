# Writes all that the workspace would merge to descriptor 3, uncommitted and new files included.
# The arguments are the target's head, then the heads that have landed. A turn or a terminal may be
# at work meanwhile, so this has an index of its own, and moves no ref.
#
# In: BLOOM_MOST_BYTES.
. "${0%/*}/common.sh"

if ! intact; then
  echo 'Its git directory cannot be read. The next turn makes a new one.'
  exit 1
fi

base=$(git merge-base HEAD "$1" 2>/dev/null || echo "$BLOOM_BASE")
from=$base
shift
# After a squash the target does not descend from what landed, and would show it as new again.
landed=$(for head; do if holds HEAD "$head"; then echo "$head"; fi; done | tail -n 1)
if [ -n "$landed" ] && holds "$landed" "$base"; then
  base=$landed from=$landed
elif [ -n "$landed" ] && both=$(git merge-tree --write-tree "$base" "$landed"); then
  from=$both
fi
report base "$base"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export GIT_INDEX_FILE="$scratch/index"
[ ! -f .git/index ] || cp -p .git/index "$GIT_INDEX_FILE"
# Status 1 is a nested repo with no commit, or a file that cannot be read. The rest still shows.
git add --all --intent-to-add --ignore-errors || [ $? -eq 1 ]
git reset --quiet "$from" -- $BLOOM_COPIED "$BLOOM_ATTACHMENTS"

{
  git diff --no-ext-diff --no-textconv --no-color --find-renames --src-prefix=a/ --dst-prefix=b/ \
    "$from" -- || echo $? >"$scratch/status"
} | head -c "$BLOOM_MOST_BYTES" >&3
# 141 is git finding that `head` has had enough.
[ ! -f "$scratch/status" ] || [ "$(cat "$scratch/status")" -eq 141 ]
