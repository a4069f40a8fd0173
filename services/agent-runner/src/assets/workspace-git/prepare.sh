# Before an agent starts: merges in the given commits, and names the files that it must resolve.
. "${0%/*}/common.sh"

lacks_any() {
  while [ $# -gt 0 ]; do
    holds_work "$branch" "$1" || return 0
    shift 2
  done
  return 1
}

repair
# What a turn that was cut off had under way is for it to finish. The rest is merged after it.
if ! merging && ! rebasing && [ -z "$(still_marked)" ] && lacks_any "$@"; then
  settle
  merge_in "$@"
fi
follow_targets
for file in $({ unmerged && still_marked; } | sort -u); do report conflict "$file"; done
