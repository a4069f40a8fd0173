# Writes all that the workspace would merge to descriptor 3, uncommitted and new files included, and
# reports the id of that change. A turn or a terminal may be at work meanwhile, and is not disturbed.
#
# In: BLOOM_MOST_BYTES, and those of person.sh.
. "${0%/*}/common.sh"
. "${0%/*}/person.sh"

if ! intact; then
  echo 'Its git directory cannot be read. The next turn makes a new one.'
  exit 1
fi

files=$(files_tree)
find_start
report base "$base"
report id "$from..$files"
name_author
follow_targets_at_rest

status=$(mktemp)
trap 'rm -f "$status"' EXIT
{ show_patch "$from" "$files" || echo $? >"$status"; } | head -c "$BLOOM_MOST_BYTES" >&3
# 141 is git finding that `head` has had enough.
[ ! -s "$status" ] || [ "$(cat "$status")" -eq 141 ]
