# Shared by the scripts beside it. They run in a workspace's sandbox, because its git config is
# the agent's; and they are scripts so that each costs one sandbox, not one for every git command.
#
# In:  BLOOM_BRANCH, BLOOM_BASE, BLOOM_OBJECTS, BLOOM_COPIED (a path a line), BLOOM_ATTACHMENTS,
#      BLOOM_MESSAGE. In a turn also BLOOM_EXCLUDES, the owner's ignore patterns, and
#      BLOOM_SQUASHES, a squash and its replacement a line (see git-worker's squashes.ts), and
#      BLOOM_TARGETS, a branch and its head a line (see its target-refs.ts).
# Out: a `<fact> <value>` a line. All else goes to stderr.

set -euf
exec 4>&1 1>&2
IFS='
'
# Without these, git would search upwards from a workspace that has lost its .git.
export GIT_DIR="$PWD/.git" GIT_WORK_TREE="$PWD" GIT_LITERAL_PATHSPECS=1

branch=refs/heads/$BLOOM_BRANCH
# The base with all that Bloom put on it. Whatever differs from this is the agent's own work.
given=refs/bloom/given
squashes=refs/bloom/squashed/
# Files that have been in conflict, and so are searched for markers.
conflicted=.git/bloom-conflicted

. "${0%/*}/left-out.sh"

report() { printf '%s %s\n' "$1" "$2" >&4; }
paths() { git "$@" -z | tr '\0' '\n'; }
resolve() { git rev-parse --quiet --verify "$1" || :; }
repo_has() { GIT_OBJECT_DIRECTORY=$BLOOM_OBJECTS git cat-file -e "$1^{commit}" 2>/dev/null; }
holds() { git merge-base --is-ancestor "$2" "$1" 2>/dev/null; }
# Runs git as if each squash were a merge of its work, which that work then does not conflict with.
git_through_squashes() { GIT_REPLACE_REF_BASE=$squashes git "$@"; }
holds_work() { git_through_squashes merge-base --is-ancestor "$2" "$1" 2>/dev/null; }
merging() { [ -f .git/MERGE_HEAD ]; }
on_branch() { [ "$(git symbolic-ref --quiet HEAD || :)" = "$branch" ]; }
rebasing() { [ -d .git/rebase-merge ] || [ -d .git/rebase-apply ]; }
intact() { git cat-file -e "$BLOOM_BASE" 2>/dev/null; }

locks() { find .git -path .git/objects -prune -o -type f -name '*.lock' "$@"; }

# Whether the git directory is as it was cut, but for commits on its branch: no other ref has been
# written, nothing is under way and no lock is held. Sets `tip` to the branch's head. It runs no git.
is_as_cut() {
  for sign in MERGE_HEAD rebase-merge rebase-apply sequencer worktrees modules bloom-conflicted; do
    [ ! -e .git/$sign ] || return 1
  done
  [ ! -e .gitmodules ] && [ -f .git/packed-refs ] || return 1
  {
    read -r checked <.git/HEAD && read -r tip <".git/$branch" && read -r lender <.git/objects/info/alternates
  } 2>/dev/null || return 1
  # Git starts the file with a comment whenever it writes it.
  read -r packed <.git/packed-refs || :
  [ "$checked" = "ref: $branch" ] && [ "$lender" = "$BLOOM_OBJECTS" ] && [ "$packed" = "${packed#\#}" ] &&
    ! grep -qs 'moving from [0-9a-f]\{40\}' .git/logs/HEAD &&
    [ "$(find .git -path .git/objects -prune -o ! -type d \( -name '*.lock' -o -path '.git/refs/*' \) -print)" = ".git/$branch" ]
}

# Git may be at work in a terminal, so only a lock that stays is taken for a dead process's.
repair() {
  intact || rebuild
  for second in 1 2 3 4 5 never; do
    [ -n "$(locks -print)" ] || break
    if [ $second = never ]; then locks -exec rm -f {} +; else sleep 1; fi
  done
  refresh_excludes
  note_squashes
}

# The owner may have changed them since the cut, and so may the agent. Other lines of the file stay.
refresh_excludes() {
  [ -n "$BLOOM_EXCLUDES" ] || return 0
  mkdir -p .git/info
  others=$(sed "/^# The owner's patterns: start/,/^# The owner's patterns: end/d" .git/info/exclude || :)
  rm -f .git/info/exclude
  printf '%s%s\n' "$BLOOM_EXCLUDES" "$others" >.git/info/exclude
}

note_squashes() {
  [ -n "$BLOOM_SQUASHES" ] || return 0
  printf '%s\n' "$BLOOM_SQUASHES" | sed "s|^|update $squashes|" | git update-ref --stdin
}

# Puts a new git directory under the files as they stand, and keeps what is left of the old one.
rebuild() {
  if ! [ -d "$BLOOM_OBJECTS" ]; then
    echo "The repo's objects are no longer in $BLOOM_OBJECTS. Put the repo back."
    exit 1
  fi
  damaged=$(mktemp -d .git-damaged.XXXXXX)
  if [ -e .git ] || [ -L .git ]; then mv .git "$damaged/git"; fi
  if [ ${#BLOOM_BASE} -eq 64 ]; then format=sha256; else format=sha1; fi
  git init --quiet --object-format=$format --initial-branch="$BLOOM_BRANCH"
  mv "$damaged" .git/damaged
  printf '%s\n' "$BLOOM_OBJECTS" >.git/objects/info/alternates
  if repo_has "$BLOOM_LAST_HEAD"; then start=$BLOOM_LAST_HEAD; else start=$BLOOM_BASE; fi
  git update-ref "$branch" "$start"
  git reset --quiet
  report rebuilt yes
}

unmerged() { paths diff --name-only --diff-filter=U; }

has_markers() { grep -q '^<<<<<<< ' "$1" && grep -q '^>>>>>>> ' "$1"; }

# A file that had markers in the base, such as a manual of git, may keep them.
still_marked() {
  [ -s $conflicted ] || return 0
  for file in $(sort -u $conflicted); do
    if [ -f "$file" ] && has_markers "./$file" &&
      ! git cat-file blob "$BLOOM_BASE:$file" 2>/dev/null | grep -q '^<<<<<<< '; then
      printf '%s\n' "$file"
    fi
  done
}

# A scaffolding tool's `git init` would make its folder land as an empty link.
flatten_nested_repos() {
  for folder in $(paths ls-files --others --exclude-standard | grep '/$' || :); do
    mv "./$folder.git" "$(mktemp -d .git/nested.XXXXXX)/git"
  done
}

# Worktrees that an agent added inside its workspace, by their paths from its top.
inner_worktrees() {
  [ -d .git/worktrees ] || return 0
  for line in $(git worktree list --porcelain); do
    folder=${line#"worktree $(pwd -P)/"}
    if [ "$folder" != "$line" ] && [ -f "./$folder/.git" ]; then printf '%s\n' "$folder"; fi
  done
}
git_in() { (unset GIT_DIR GIT_WORK_TREE && git -C "$@"); }

# Each would otherwise land as a second copy of the repo. Its work becomes a side branch.
commit_inner_worktrees() {
  for inner in $(inner_worktrees); do
    mkdir -p .git/info
    grep -sqxF "/$inner/" .git/info/exclude || printf '\n/%s/\n' "$inner" >>.git/info/exclude
    git_in "$inner" add --all
    git_in "$inner" diff --cached --quiet || git_in "$inner" commit --quiet --message "$BLOOM_MESSAGE"
    git_in "$inner" symbolic-ref --quiet HEAD >/dev/null ||
      git_in "$inner" checkout --quiet -B "detached/$(git_in "$inner" rev-parse --short HEAD)"
  done
}

# A merge that still has markers stays under way, so the branch is as it was until it is resolved.
commit_leftovers() {
  changes=$(git status --porcelain --untracked-files=normal --ignore-submodules=dirty)
  [ -n "$changes" ] || merging || return 0
  unmerged >>$conflicted
  if merging && [ -n "$(still_marked)" ] && on_branch && ! rebasing; then return; fi
  flatten_nested_repos
  stage_all
  if merging; then
    git commit --quiet --no-edit --cleanup=strip
  elif ! git diff --cached --quiet; then
    git commit --quiet --cleanup=whitespace --message "$BLOOM_MESSAGE"
  fi
}

# Fails on a conflict, which it leaves in the files. Any other trouble ends the script.
merge() {
  # To fast-forward to a squash would take the commits that it stands for off the branch.
  clear_setup_files_for "$1"
  if holds "$1" HEAD; then forward=--ff; else forward=--no-ff; fi
  git_through_squashes merge --quiet $forward --commit --no-edit --allow-unrelated-histories \
    -m "$2" "$1" && return
  merging || exit 1
  unmerged >>$conflicted
  return 1
}

note_given() {
  before=$(resolve $given)
  before=${before:-$BLOOM_BASE}
  tree=$(git_through_squashes merge-tree --write-tree --allow-unrelated-histories "$before" "$1" |
    sed -n 1p)
  after=$(git commit-tree -p "$before" -p "$1" -m 'What the agent was given' "$tree")
  git update-ref $given "$after"
}

# Half a rebase is not work that can land, so it is set aside and the branch is as it was before.
set_rebase_aside() {
  if [ -f .git/rebase-apply/applying ]; then git am --quit; fi
  if [ -d .git/sequencer ]; then git cherry-pick --quit; fi
  rebasing || return 0
  commit_leftovers
  aside=unfinished/$(git rev-parse --short HEAD)
  git branch --force "$aside"
  git rebase --abort || rm -rf .git/rebase-merge .git/rebase-apply
  report rebase "$aside"
}

bring_onto_branch() {
  merge "$1" "Merge work done elsewhere into $BLOOM_BRANCH" || commit_leftovers
  report strayed "$1"
}

# Leaves the workspace on its branch, which holds all that was in the files but an unresolved merge.
settle() {
  commit_inner_worktrees
  set_rebase_aside
  commit_leftovers
  ! on_branch || return 0
  stray=$(resolve HEAD)
  [ -n "$(resolve "$branch")" ] || git update-ref "$branch" "${stray:-$BLOOM_BASE}"
  git checkout --quiet "$BLOOM_BRANCH" --
  if [ -n "$stray" ] && ! holds HEAD "$stray"; then bring_onto_branch "$stray"; fi
}

# Takes pairs of a commit and a message. Stops at the first conflict, with that merge under way.
merge_in() {
  while [ $# -gt 0 ]; do
    if ! holds_work HEAD "$1"; then
      note_given "$1"
      if ! merge "$1" "$2"; then
        report conflicting "$1"
        return
      fi
    fi
    shift 2
  done
}

# Moves `main` and `origin/main` to the newest commit of the real `main` that the work has merged.
# A branch of that name stays as it is once the agent has moved it or checked it out.
follow_targets() {
  for pair in $BLOOM_TARGETS; do
    fork=$(git merge-base "${pair#* }" HEAD $(resolve MERGE_HEAD) 2>/dev/null) || continue
    own=refs/heads/${pair% *} tracking=refs/remotes/origin/${pair% *}
    was=$(resolve "$tracking")
    [ "$was" != "$fork" ] || continue
    git update-ref "$tracking" "$fork" || continue
    [ "$own" = "$branch" ] || [ "$own" = "$(git symbolic-ref --quiet HEAD || :)" ] ||
      git update-ref "$own" "$fork" "$was" 2>/dev/null || :
  done
}
