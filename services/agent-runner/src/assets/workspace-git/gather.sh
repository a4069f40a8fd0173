# After an agent: commits all its work to the branch, merges in the given commits if it has not,
# and writes a bundle to descriptor 3 unless the repo has the result already.
. "${0%/*}/common.sh"

changed() {
  start=$(resolve $given)
  ! git diff-tree --quiet "${start:-$BLOOM_BASE}" HEAD
}

# Commits left behind on a detached HEAD are known only to the reflog, which forgets.
name_detached_commits() {
  for left in $(git log --walk-reflogs --format=%gs HEAD -- |
    sed -n 's/^checkout: moving from \([0-9a-f]\{40,64\}\) to .*/\1/p'); do
    if ! repo_has "$left" && [ -z "$(git for-each-ref --contains "$left" refs/heads)" ]; then
      git branch --force "detached/$(git rev-parse --short "$left")" "$left"
    fi
  done
}

side_branches() {
  for side in $(git for-each-ref --no-merged HEAD --format='%(refname)' refs/heads); do
    case $side in refs/heads/unfinished/*) continue ;; esac
    repo_has "$side" || printf '%s\n' "$side"
  done
}

# Beside work on its own branch, a side branch is an experiment. Alone, it is the work.
account_for_side_branches() {
  name_detached_commits
  set -- $(side_branches)
  if [ $# -eq 1 ] && ! changed; then
    bring_onto_branch "$(resolve "$1")"
  else
    for side; do report side "${side#refs/heads/}"; done
  fi
}

# Whoever forced an attachment into a commit, the commits are made again without it. The files stay.
drop_attachments() {
  start=$(resolve $given)
  set -- HEAD "^$BLOOM_BASE" "^${start:-$BLOOM_BASE}"
  [ -n "$(git rev-list --full-history -1 "$@" -- "$BLOOM_ATTACHMENTS")" ] || return 0
  scratch=$(mktemp -d "$GIT_DIR/rewrite.XXXXXX")
  : >"$scratch/parents.sed"
  for old in $(git rev-list --reverse --topo-order "$@"); do
    tree=$(export GIT_INDEX_FILE="$scratch/index" && git read-tree "$old" &&
      git reset --quiet "$BLOOM_BASE" -- "$BLOOM_ATTACHMENTS" && git write-tree)
    git cat-file commit "$old" >"$scratch/commit"
    new=$(sed -e "1s/.*/tree $tree/" -f "$scratch/parents.sed" "$scratch/commit" |
      git hash-object -t commit -w --stdin)
    echo "1,/^author /s/^parent $old\$/parent $new/" >>"$scratch/parents.sed"
  done
  git update-ref "$branch" "$new"
  git reset --quiet -- "$BLOOM_ATTACHMENTS"
  rm -rf "$scratch"
  report attachments yes
}

# The newest message that Bloom did not write itself. The commit-msg hook may be offered it.
report_last_message() {
  start=$(resolve $given)
  git rev-list --no-merges -n 20 HEAD "^$BLOOM_BASE" "^${start:-$BLOOM_BASE}" | while read -r commit; do
    message=$(git log -1 --no-show-signature --format=%B "$commit")
    [ "$message" != "$BLOOM_MESSAGE" ] || continue
    printf '%s\n' "$message" | head -n 100 | sed 's/^/message /' >&4
    break
  done
}

repair
settle
account_for_side_branches
drop_attachments

marked=$(still_marked)
for file in $marked; do report marked "$file"; done
if [ -z "$marked" ]; then
  merge_in "$@"
  if merging; then git merge --abort; fi
  rm -f $conflicted
fi
follow_targets

head=$(git rev-parse --verify HEAD)
report head "$head"
report_last_message
if changed; then report changed yes; fi
if ! repo_has "$head"; then
  git bundle create --quiet - "$branch" "^$BLOOM_BASE" >&3
  report bundled yes
fi
