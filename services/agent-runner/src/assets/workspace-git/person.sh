# Read after common.sh, for a workspace in which a person works. Its HEAD, index, branches and files
# are theirs, and their own git may be running, so all of this uses an index of its own.
#
# In: BLOOM_TARGET, the target's head; BLOOM_MERGED, the heads that have landed, one a line;
#     BLOOM_AUTHOR_NAME and BLOOM_AUTHOR_EMAIL, which are empty for Bloom's operator.

export GIT_OPTIONAL_LOCKS=0

saved=refs/bloom/saved
# The branch that was checked out when the person last merged, which rework may go on with.
merged_from=.git/bloom-merged-from

checked_out() { git symbolic-ref --quiet HEAD || echo HEAD; }
differing() { paths diff-tree -r --name-only "$1" "$2"; }

# As `repair`, but a lock may be an editor's that waits for a commit's message, so only Bloom's go.
repair_with_care() {
  intact || rebuild
  find .git/refs/bloom -name '*.lock' -exec rm -f {} + 2>/dev/null || :
  refresh_excludes
  note_squashes
}

# A merge that Bloom began, for its agent to resolve.
merging_for_bloom() { merging && [ "$(resolve MERGE_HEAD)" = "$(resolve "$given^2")" ]; }

# Prints what the person is in the middle of, if anything.
under_way() {
  if rebasing; then
    echo 'a rebase'
  elif [ -f .git/CHERRY_PICK_HEAD ] || [ -f .git/REVERT_HEAD ] || [ -d .git/sequencer ]; then
    echo 'a cherry-pick or a revert'
  elif [ -f .git/BISECT_LOG ]; then
    echo 'a bisection'
  elif [ -f .git/index.lock ]; then
    echo 'a git command that holds .git/index.lock'
  elif merging_for_bloom; then
    :
  elif merging || [ -n "$(git ls-files --unmerged)" ]; then
    echo 'a merge'
  fi
}

# Reports what keeps Bloom from committing or merging here, and fails if there is anything.
is_at_rest() {
  busy=$(under_way)
  [ -n "$busy" ] || return 0
  report obstacle "It is in the middle of $busy. Finish that, or give it up."
  return 1
}

# A task's agent must not work on a branch that the person made for something else.
is_on_its_branch() {
  if on_branch || [ "$(checked_out)" = "$(cat $merged_from 2>/dev/null)" ]; then return; fi
  report obstacle "It is not on its branch. Run \`git switch $BLOOM_BRANCH\` there."
  return 1
}

# Prints the tree of the files as they stand, but for what Bloom never commits.
files_tree() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  export GIT_INDEX_FILE="$scratch/index"
  [ ! -f .git/index ] || cp -p .git/index "$GIT_INDEX_FILE"
  worktrees=$(inner_worktrees)
  # Git takes a nested repo for a plain folder once the index has a file in it. `git add` then
  # drops that file, since it does not exist.
  empty=$(git hash-object -w --stdin </dev/null)
  while nested=$(paths ls-files --others --exclude-standard | sed -n 's|/$||p' |
    without "$worktrees") && [ -n "$nested" ]; do
    for folder in $nested; do
      git update-index --add --cacheinfo 100644 "$empty" "$folder/.bloom-placeholder"
    done
  done
  # Status 1 is a file that cannot be read. The rest still counts.
  git add --all --ignore-errors --no-warn-embedded-repo || [ $? -eq 1 ]
  stage_all --ignore-errors 2>/dev/null || :
  git reset --quiet "$BLOOM_BASE" -- $worktrees $BLOOM_COPIED "$BLOOM_ATTACHMENTS"
  git write-tree
)

# Sets `base` to the commit where the work parted from its target, and `from` to the commit or tree
# that its change starts from: the base, with whatever of the work has landed.
find_start() {
  set -- $(git merge-base --all "$BLOOM_TARGET" HEAD $(resolve MERGE_HEAD) 2>/dev/null || echo "$BLOOM_BASE")
  base=$1 from=$1
  # A rewritten target gives two, in the order of their dates: what it dropped, and what came since.
  if [ $# -gt 1 ] && both=$(git merge-tree --write-tree "$1" "$2"); then from=$both; fi
  # After a squash the target does not descend from what landed, and would show it as new again.
  landed=$(for head in $BLOOM_MERGED; do if holds HEAD "$head"; then echo "$head"; fi; done | tail -n 1)
  if [ -z "$landed" ] || holds "$base" "$landed"; then
    return
  elif holds "$landed" "$base"; then
    base=$landed from=$landed
  elif both=$(git merge-tree --write-tree "$base" "$landed"); then
    from=$both
  fi
}

show_patch() {
  git diff-tree -p --no-ext-diff --no-textconv --no-color --find-renames --ignore-submodules=none "$@"
}

# A rebase or a bisection may be about to move the very branch that stands for the target.
follow_targets_at_rest() { [ -n "$(under_way)" ] || follow_targets; }

# A workspace is cut with the operator's git identity. Another account's takes its place once, so
# that a `git config` of their own stands.
name_author() {
  [ -n "$BLOOM_AUTHOR_EMAIL" ] && ! git config bloom.named >/dev/null || return 0
  git config user.name "$BLOOM_AUTHOR_NAME" && git config user.email "$BLOOM_AUTHOR_EMAIL" &&
    git config bloom.named true || :
}

# Prints the newest commit on the given one's own line whose history holds no attachment.
before_attachments() {
  attached() { [ -n "$(git rev-list --full-history -1 "$1" "^$BLOOM_BASE" -- "$BLOOM_ATTACHMENTS")" ]; }
  commit=$1
  while attached "$commit"; do commit=$(resolve "$commit^"); commit=${commit:-$BLOOM_BASE}; done
  echo "$commit"
}

# Prints the commit that the repo's copy of the branch should show.
branch_head() {
  tip=$(resolve "$branch")
  # The person has renamed or deleted it.
  tip=${tip:-$(resolve "$BLOOM_LAST_HEAD^{commit}")}
  before_attachments "${tip:-$BLOOM_BASE}"
}

# Takes the work's commit and the branch's, and writes a bundle to descriptor 3 unless the repo has it.
send() {
  git update-ref --create-reflog $saved "$1"
  report head "$1"
  report branch "$2"
  repo_has "$1" && return
  git bundle create --quiet - $saved "^$BLOOM_BASE" >&3
  report bundled yes
}
