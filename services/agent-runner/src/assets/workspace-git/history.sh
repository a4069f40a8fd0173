# Read after common.sh. What a branch's commits hold of its own work, and how they are made again
# where they hold what must not leave the workspace.

changed() {
  start=$(resolve $given)
  ! git diff-tree --quiet "${start:-$BLOOM_BASE}" "${1:-HEAD}"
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
