# Names all that the workspace holds and nothing else does. The arguments are commits that are
# safe, with all their ancestors.
#
# In: BLOOM_TARGET, a commit by which merged changes are known; BLOOM_GOING, the head of a branch
# that would be deleted; BLOOM_IGNORED, to list ignored files. Any may be empty.
. "${0%/*}/common.sh"

MOST=3000

if ! intact; then
  report holds 'files, and a git directory that cannot be read'
  exit
fi

safe=$(printf '%s\n' "$@" | GIT_OBJECT_DIRECTORY=$BLOOM_OBJECTS git cat-file --batch-check |
  sed -nE 's/^([0-9a-f]+) (commit|tag) .*/^\1/p')

# A squash leaves no trace of the commits: their change is either in the target's tree, or was
# there in one commit and has been edited since.
squashed() {
  [ -n "$BLOOM_TARGET" ] && fork=$(git merge-base "$BLOOM_TARGET" "$1") || return 1
  change=$(git diff-tree -p --binary "$fork" "$1" | git patch-id --stable | cut -d' ' -f1)
  [ -n "$change" ] || return 1
  tree=$(git merge-tree --write-tree "$BLOOM_TARGET" "$1") &&
    [ "$tree" = "$(resolve "$BLOOM_TARGET^{tree}")" ] && return
  git rev-list --no-merges -n $MOST "$fork..$BLOOM_TARGET" | git diff-tree --stdin -p --binary |
    git patch-id --stable | grep -q "^$change "
}

inspect_commits() {
  lost=$(printf '%s\n' "$1" $safe | git log --stdin -n 100 --no-show-signature --format='%h %s')
  if [ -z "$lost" ] || squashed "$1"; then return; fi
  for commit in $lost; do report commit "$commit"; done
}

[ -z "$(resolve HEAD)" ] || inspect_commits HEAD
[ -z "$BLOOM_GOING" ] || inspect_commits "$BLOOM_GOING"
for name in $(git for-each-ref --format='%(refname)' refs/heads); do
  # What HEAD holds has been judged with it, such as the copy of the target's branch.
  holds HEAD "$name" || inspect_commits "$name"
done
# The repo's own tags were copied in.
for name in $(git for-each-ref --format='%(refname)' refs/tags); do
  commit=$(resolve "$name^{commit}")
  [ -z "$commit" ] || repo_has "$commit" || inspect_commits "$commit"
done
for inner in $(inner_worktrees); do
  inspect_commits "$(git_in "$inner" rev-parse HEAD)"
  [ -z "$(git_in "$inner" status --porcelain)" ] || report edited "$inner/"
done

for stash in $(git stash list --format='%gs'); do report stash "$stash"; done
if merging || rebasing; then report holds 'a merge or rebase under way'; fi

if [ -f .gitmodules ]; then
  own='if git log --walk-reflogs --format=%gs | grep -q ^commit; then echo "$displaypath"; fi'
  for module in $(git submodule --quiet foreach --recursive "$own"); do
    report holds "commits in the submodule $module"
  done
fi

# The pipes below would hide a failure, and a damaged index would pass for a clean folder.
git status --porcelain --untracked-files=no --ignore-submodules=none >/dev/null
changes=$(paths status --porcelain --no-renames --untracked-files=all --ignore-submodules=none)
for change in $(printf '%s\n' "$changes" | head -n $MOST); do
  file=${change#???}
  case $change in '??'*) kind=untracked ;; *) kind=edited ;; esac
  printf '%s\n' "$BLOOM_COPIED" | grep -qxF -- "$file" || report $kind "$file"
done

[ -n "$BLOOM_IGNORED" ] || exit 0
# Git directories that a turn's end has set aside.
for aside in $(find .git -maxdepth 1 -name 'nested.*'); do
  [ -z "$(git --git-dir="$aside/git" rev-list --all -1 2>/dev/null)" ] ||
    report holds "the history of a nested repo, in $aside"
done
[ ! -e .git/damaged/git ] || report holds 'an earlier git directory, in .git/damaged'

# What a build fetches again is nobody's work.
rebuilt='(^|/)(node_modules/|__pycache__/|\.venv/|\.DS_Store$)'
ignored=$(paths ls-files --others --ignored --exclude-standard | grep -Ev "$rebuilt" |
  grep -vxF "$BLOOM_ATTACHMENTS/.gitignore" || :)
[ "$(printf '%s\n' "$ignored" | wc -l)" -le $MOST ] || report holds "over $MOST ignored files"
for file in $(printf '%s\n' "$ignored" | head -n $MOST); do report ignored "$file"; done
