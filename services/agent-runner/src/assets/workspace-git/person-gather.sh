# gather.sh for a workspace in which a person works. It commits the files only when they are handed
# in, and are the change that the person approved. Otherwise it touches nothing of theirs, and sends
# a snapshot (see git-worker's snapshots.ts). The arguments are the commits that the work must hold.
#
# In: BLOOM_HAND_IN, which is `agent` after an agent's turn, `person` with none, or empty to only save;
#     BLOOM_APPROVED, a diff's id, `nothing` or `anything`; BLOOM_COAUTHOR; and those of gather.sh.
. "${0%/*}/common.sh"
. "${0%/*}/history.sh"
. "${0%/*}/person.sh"

# Prints the files as they would be if they held the approved change and no other. That change is
# moved onto the work's start, so what the target has gained is no difference, and a resolution is.
approved_tree() {
  was=${BLOOM_APPROVED%..*} approved=${BLOOM_APPROVED#*..}
  if [ "$BLOOM_APPROVED" = nothing ] || ! git cat-file -e "$was" || ! git cat-file -e "$approved"; then
    echo "$from"
  elif [ "$was" = "$from" ]; then
    echo "$approved"
  else
    # `merge-tree` takes a base only from git 2.40, so each side is put in a child of that base.
    root=$(git commit-tree -m Base "$was^{tree}")
    git merge-tree --write-tree --no-messages "$(git commit-tree -p "$root" -m Target "$from^{tree}")" \
      "$(git commit-tree -p "$root" -m Approved "$approved^{tree}")" | sed -n 1p
  fi
}

# Reports what differs, and fails, unless the files are the change that was approved.
is_approved() {
  [ "$BLOOM_APPROVED" != anything ] || return 0
  expected=$(approved_tree)
  if git diff-tree --quiet --ignore-submodules=none "$expected" "$files"; then return; fi
  report unapproved "$from..$files"
  changes=$(differing "$expected" "$files" | head -n 200)
  for file in $changes; do report differs "$file"; done
  # The patch is stored in the log, so it leaves out what a filter such as git-crypt's would hide.
  plain=$(printf '%s\n' "$changes" | tr '\n' '\0' | git check-attr -z --stdin filter | tr '\0' '\n' |
    awk 'NR % 3 == 1 { path = $0 } NR % 3 == 0 && $0 ~ /^(unspecified|unset|lfs)$/ { print path }')
  [ -n "$plain" ] || return 1
  { show_patch "$expected" "$files" -- $plain | head -c 200000 && echo; } | sed 's/^/patch /' >&4
  return 1
}

holds_its_merges() {
  ! merging || return 0
  while [ $# -gt 0 ]; do
    holds_work HEAD "$1" || { report conflicting "$1" && return 1; }
    shift 2
  done
}

may_commit() {
  is_at_rest || return 1
  [ "$BLOOM_HAND_IN" = person ] || is_on_its_branch || return 1
  [ -z "$marked" ] && holds_its_merges "$@" && is_approved
}

# Commits as `git commit --all` would, but exactly the tree that was judged, in the person's name.
commit_files() {
  if git config user.name >/dev/null && git config user.email >/dev/null; then
    unset GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL
  fi
  old=$(git rev-parse --verify HEAD)
  if merging; then
    new=$(git commit-tree -p "$old" -p MERGE_HEAD -m "$(sed -n 1p .git/MERGE_MSG)$credit" "$files")
  elif [ "$files" != "$(resolve 'HEAD^{tree}')" ]; then
    new=$(git commit-tree -p "$old" -m "$BLOOM_MESSAGE" "$files")
  else
    return 0
  fi
  # The index first: if Bloom is killed between the two, the work is merely staged.
  git reset --quiet "$new" -- .
  git update-ref -m 'bloom: merge the workspace' HEAD "$new" "$old"
  if merging; then git merge --quit; fi
}

hand_in() {
  report_last_message
  commit_files
  rm -f $conflicted
  (
    branch=$(checked_out)
    # A file of `setup`'s that they committed is in the change that they approved, and so stays.
    setup_record=/dev/null
    drop_left_out
    clean_history
  )
  checked_out >$merged_from
  head=$(git rev-parse --verify HEAD)
  # They merged another branch, so the workspace's own follows where it loses nothing by that.
  if ! on_branch && holds HEAD "$branch"; then git branch --quiet --force "$BLOOM_BRANCH" HEAD || :; fi
  tip=$head
}

take_snapshot() {
  tip=$(branch_head)
  head=$(resolve HEAD)
  head=$(before_attachments "${head:-$tip}")
  if [ "$head" = "$tip" ] && [ "$files" = "$(resolve "$tip^{tree}")" ]; then return; fi
  if [ "$head" = "$tip" ]; then set -- -p "$tip"; else set -- -p "$head" -p "$tip"; fi
  head=$(git commit-tree "$@" -m 'The files as a turn left them' -m "Bloom-Head: $(checked_out)" "$files")
}

credit=${BLOOM_COAUTHOR:+"

Co-authored-by: $BLOOM_COAUTHOR"}
BLOOM_MESSAGE=$BLOOM_MESSAGE$credit

repair_with_care
files=$(files_tree)
find_start
marked=$([ -z "$BLOOM_HAND_IN" ] || still_marked)
for file in $marked; do report marked "$file"; done
if [ -n "$BLOOM_HAND_IN" ] && may_commit "$@"; then hand_in; else take_snapshot; fi
follow_targets_at_rest

if changed "$head"; then report changed yes; fi
send "$head" "$tip"
[ -z "$BLOOM_HAND_IN" ] || report_left_out
