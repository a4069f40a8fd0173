# After an agent: commits all its work to the branch, merges in the given commits if it has not,
# and writes a bundle to descriptor 3 unless the repo has the result already.
#
# In: BLOOM_REFUSED, set if the gate refused the last commits; BLOOM_REWRITTEN, for a target whose
# history was rewritten, the commit that stands for it and its head (see git-worker's rewrites.ts).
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

# Whoever put an attachment or a file of `setup`'s into a commit, the commits are made again
# without it. The files stay.
drop_left_out() {
  start=$(resolve $given)
  start=${start:-$BLOOM_BASE}
  set -- HEAD "^$BLOOM_BASE" "^$start"
  attached=$(git rev-list --full-history -1 "$@" -- "$BLOOM_ATTACHMENTS")
  made=$([ ! -s $setup_record ] || git log -z --format= --name-only --no-renames "$@" |
    tr '\0' '\n' | sort -u | as_setup_left)
  [ -n "$attached$made" ] || return 0
  scratch=$(mktemp -d "$GIT_DIR/rewrite.XXXXXX")
  : >"$scratch/parents.sed"
  for old in $(git rev-list --reverse --topo-order "$@"); do
    tree=$(export GIT_INDEX_FILE="$scratch/index" && git read-tree "$old" &&
      git reset --quiet "$BLOOM_BASE" -- "$BLOOM_ATTACHMENTS" &&
      printf '%s\n' "$made" | unstage "$start" && git write-tree)
    git cat-file commit "$old" >"$scratch/commit"
    new=$(sed -e "1s/.*/tree $tree/" -f "$scratch/parents.sed" "$scratch/commit" |
      git hash-object -t commit -w --stdin)
    echo "1,/^author /s/^parent $old\$/parent $new/" >>"$scratch/parents.sed"
  done
  git update-ref "$branch" "$new"
  git reset --quiet -- "$BLOOM_ATTACHMENTS"
  printf '%s\n' "$made" | unstage HEAD
  rm -rf "$scratch"
  [ -z "$attached" ] || report attachments yes
}

# Makes the work one commit on the given parents. The repo keeps the commits that it replaces.
squash_onto() {
  [ "$(git rev-list --count HEAD --not "$@")" -gt 1 ] || return 0
  git update-ref "$branch" "$(git commit-tree $(printf -- '-p\n%s\n' "$@") -m "$BLOOM_MESSAGE" 'HEAD^{tree}')"
  report squashed yes
}

# The commits that the work was cut from, or has merged.
foundations() {
  start=$(resolve $given)
  for commit in "$BLOOM_BASE" $(git rev-list --first-parent --min-parents=2 --parents \
    "${start:-$BLOOM_BASE}" "^$BLOOM_BASE" | cut -d ' ' -f 3); do
    if holds HEAD "$commit"; then echo "$commit"; fi
  done
  for pair in $BLOOM_TARGETS; do git merge-base "${pair#* }" HEAD || :; done
}

# A commit that the owner dropped, or that the gate refused, must be in no history that leaves here.
clean_history() {
  if [ -n "$BLOOM_REWRITTEN" ] && holds HEAD "${BLOOM_REWRITTEN% *}"; then
    squash_onto "${BLOOM_REWRITTEN#* }"
  elif [ -n "$BLOOM_REFUSED" ] && parents=$(foundations) && [ -n "$parents" ]; then
    squash_onto $(git merge-base --independent $parents)
  fi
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
if ! merging; then
  account_for_side_branches
  drop_left_out
fi
report_last_message

marked=$(still_marked)
for file in $marked; do report marked "$file"; done
if [ -z "$marked" ]; then
  merge_in "$@"
  if merging; then git merge --abort; fi
  rm -f $conflicted
  clean_history
fi
follow_targets

head=$(git rev-parse --verify HEAD)
report head "$head"
for file in $(submodule_edits | head -n 200); do report submodule "$file"; done
for file in $(ignored_source | head -n 200); do report ignored "$file"; done
if changed; then report changed yes; fi
if ! repo_has "$head"; then
  git bundle create --quiet - "$branch" "^$BLOOM_BASE" >&3
  report bundled yes
fi
