# For the tester's checkout. The messages of commits are the engineers' own account of their work, so
# only the trees are left: that of HEAD and, tagged $2, that of the commit $1.
set -eu
branch=$(git symbolic-ref -q HEAD || echo refs/heads/main)
before=
if [ -n "$1" ]; then before=$(git commit-tree -m 'Before the project' "$1^{tree}"); fi
now=$(git commit-tree ${before:+-p "$before"} -m 'As it is now' 'HEAD^{tree}')
# Tags stay, as a build may take its version from them, unless they hold the project's work.
git for-each-ref --format='delete %(refname)' refs/heads refs/remotes refs/bloom | git update-ref --no-deref --stdin
if [ -n "$1" ]; then
  git for-each-ref --format='delete %(refname)' --no-merged "$1" refs/tags | git update-ref --stdin
  git update-ref "refs/tags/$2" "$before"
fi
git update-ref "$branch" "$now"
git symbolic-ref HEAD "$branch"
git reflog expire --expire=now --all
