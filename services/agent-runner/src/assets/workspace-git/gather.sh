# After an agent: commits all its work to the branch, merges in the given commits if it has not,
# and writes a bundle to descriptor 3 unless the repo has the result already.
#
# In: BLOOM_REFUSED, set if the gate refused the last commits; BLOOM_REWRITTEN, for a target whose
# history was rewritten, the commit that stands for it and its head (see git-worker's rewrites.ts).
. "${0%/*}/common.sh"
. "${0%/*}/history.sh"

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

# The usual turn only edits files. Their one commit then needs none of the care below. This fails,
# having done no more than `settle` would, where the turn turns out to be of another kind.
commit_plain_edits() {
  [ $# -eq 0 ] && [ -z "$BLOOM_REFUSED$BLOOM_REWRITTEN" ] && is_as_cut && [ "$tip" = "$BLOOM_BASE" ] &&
    refresh_excludes &&
    status=$(git status --porcelain --untracked-files=all --ignored=matching) || return 1
  is_edited= has_ignored=
  for line in $status; do
    case $line in
    '!! '*) has_ignored=yes ;;
    # A nested repo, or a conflict as `git stash pop` can leave.
    */ | */\" | U?\ * | ?U\ * | AA\ * | DD\ *) return 1 ;;
    *) is_edited=yes ;;
    esac
  done
  [ -n "$is_edited" ] || return 0
  stage_all && git commit --quiet --cleanup=whitespace --message "$BLOOM_MESSAGE" >/dev/null &&
    read -r tip <".git/$branch"
}

if commit_plain_edits "$@"; then
  report head "$tip"
  if [ -n "$is_edited" ]; then
    report changed yes
    git bundle create --quiet - "$branch" "^$BLOOM_BASE" >&3
    report bundled yes
  fi
  [ -z "$has_ignored" ] || report_left_out
  exit
fi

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
if changed; then report changed yes; fi
if ! repo_has "$head"; then
  git bundle create --quiet - "$branch" "^$BLOOM_BASE" >&3
  report bundled yes
fi
report_left_out
