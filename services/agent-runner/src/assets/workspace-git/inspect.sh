# Names all that the workspace holds and the repo does not. $1 is the commit that was delivered.
. "${0%/*}/common.sh"

if ! intact; then
  report holds 'files, and a git directory that cannot be read'
  exit
fi
repo_has "$1" || report holds "commit $1, which the repo lacks"

changes=$(git status --porcelain --no-renames --untracked-files=all --ignore-submodules=none)
for change in $changes; do
  file=${change#???}
  printf '%s\n' "$BLOOM_COPIED" | grep -qxF -- "$file" || report edited "$file"
done

for inner in $(inner_worktrees); do
  [ -z "$(git_in "$inner" status --porcelain)" ] || report edited "$inner/"
done

[ -z "$(resolve refs/stash)" ] || report holds 'a stash'
if merging || rebasing; then report holds 'a merge or rebase under way'; fi

for name in HEAD $(git for-each-ref --format='%(refname)' refs/heads refs/tags); do
  if ! holds "$1" "$name" && ! repo_has "$name"; then report commits "${name#refs/*/}"; fi
done

if [ -f .gitmodules ]; then
  own='if git log --walk-reflogs --format=%gs | grep -q ^commit; then echo "$displaypath"; fi'
  for module in $(git submodule --quiet foreach --recursive "$own"); do
    report holds "commits in the submodule $module"
  done
fi
