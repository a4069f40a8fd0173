# prepare.sh for a workspace in which a person works. It commits nothing of theirs, and merges the
# given commits only where nothing of theirs is in the way.
#
# In: BLOOM_FOR_TASK, set unless the turn is a session's, which takes the workspace as it finds it.
. "${0%/*}/common.sh"
. "${0%/*}/person.sh"

# Git would refuse too, but only after it has stashed the person's edits and put them back.
has_room_for() {
  incoming=$(while [ $# -gt 0 ]; do
    holds_work HEAD "$1" || differing "$(git_through_squashes merge-base HEAD "$1" || echo HEAD)" "$1"
    shift 2
  done)
  [ -n "$incoming" ] || return 0
  edited=$(differing HEAD "$(files_tree)")
  clashing=$(printf '%s\n' "$edited" | without "$(printf '%s\n' "$edited" | without "$incoming")" &&
    paths diff-index --cached --name-only HEAD)
  [ -n "$clashing" ] || return 0
  names=$(printf '%s\n' "$clashing" | sort -u | head -n 10 | paste -s -d ',' - | sed 's/,/, /g')
  report obstacle "Newer work must be merged in, and uncommitted edits are in the way: $names. Commit or stash them."
  return 1
}

repair_with_care
if [ -n "$BLOOM_FOR_TASK" ]; then
  is_at_rest && is_on_its_branch || exit 0
  if ! merging; then
    has_room_for "$@" || exit 0
    merge_in "$@"
  fi
  for file in $(still_marked); do report conflict "$file"; done
  if merging; then
    for file in $(unmerged | without "$(still_marked)"); do report conflict "$file"; done
  fi
fi
follow_targets_at_rest
