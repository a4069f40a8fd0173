# In a repo: the git and sandbox commands that Bloom runs for a task, job by job, for each of $1
# tasks, in the folder $2. $3 holds Bloom's own scripts for a workspace. It reads no answer that it
# does not need, and its sandbox has fewer mounts than Bloom's.
set -eu
scripts=$3 work=$2/work verify=$2/verify bundle=$2/bundle diff=$2/diff
export BLOOM_OBJECTS=$PWD/.git/objects BLOOM_ATTACHMENTS=.attachments BLOOM_MESSAGE=Work
export BLOOM_COPIED= BLOOM_TARGET= BLOOM_GOING= BLOOM_IGNORED=
exec >/dev/null

sandbox() {
  folder=$1
  shift
  bwrap --ro-bind / / --dev /dev --proc /proc --unshare-pid --bind "$folder" "$folder" --chdir "$folder" "$@"
}
open() { git -C "$1" config -z --list --show-scope --show-origin; }
resolve() { git rev-parse --verify --quiet --end-of-options "$1" || :; }
changes() { git diff-tree -r -z --raw --no-commit-id "$1" "$2"; }

fill() {
  mkdir "$1"
  git -C "$1" init --quiet --template=
  open "$1"
  echo "$BLOOM_OBJECTS" >"$1/.git/objects/info/alternates"
  git for-each-ref refs/tags
  git -C "$1" config user.name Bloom
  git -C "$1" config user.email bloom@localhost
  git -C "$1" checkout --quiet -b "$2" "$3" --
  git -C "$1" ls-tree -r -z HEAD
  git status --porcelain -z --ignored=matching --untracked-files=all
}

cut_workspace() {
  open .
  git for-each-ref refs/heads/bloom
  resolve "$branch" && resolve "$branch"
  base=$(resolve main)
  git update-ref refs/bloom/base "$base"
  fill "$work" "$BLOOM_BRANCH" "$base"
  git update-ref refs/bloom/workspaces/work "$(echo "$task" | git hash-object -w --stdin)"
}

run_turn() {
  export BLOOM_BASE=$base BLOOM_LAST_HEAD=$base
  sandbox "$work" sh -c 'echo done >"$(mktemp task-XXXXXXXX)"'
  head=$(sandbox "$work" sh "$scripts/gather.sh" 3>"$bundle" | sed -n 's/^head //p')
}

import_work() {
  open .
  git rev-list --objects --quiet "$head^{commit}" --not --all 2>/dev/null || :
  sed '1,/^$/d' "$bundle" | git index-pack --stdin --fix-thin --strict
  git rev-list --objects --quiet "$head^{commit}" --not --all
  git for-each-ref --format='%(raw)' refs/bloom/workspaces
  git merge-base "$(resolve main)" "$head"
  git diff-tree -p -M --output="$diff" "$base" "$head"
  resolve "$branch"
  git for-each-ref refs/heads/bloom
  git update-ref "$branch" "$head"
  resolve refs/bloom/imported
  git update-ref refs/bloom/imported "$head"
  changes "$base" "$head"
}

# A tree that has passed is not verified again.
look_at() {
  open .
  resolve "$1^{commit}"
  git rev-parse "$1^{tree}"
  git ls-tree -r -z "$1"
}

run_verify() {
  look_at "$head"
  open .
  git for-each-ref --format='%(raw)' refs/bloom/workspaces/verify
  fill "$verify" verify "$head"
  sandbox "$verify" sh -c true
  rm -rf "$verify"
}

build_candidate() {
  open .
  resolve main && resolve main
  git rev-list --first-parent --format='%H %(trailers:key=Bloom-Change)' -5000 "$base"
  git merge-base --is-ancestor "$head" "$base" || :
  tree=$(git merge-tree --write-tree "$base" "$head")
  candidate=$(git commit-tree -p "$base" -p "$head" -m "Task $task" "$tree")
  git update-ref refs/bloom/candidate "$candidate"
  look_at "$candidate"
}

advance_branch() {
  open .
  git merge-base --is-ancestor "$base" "$candidate"
  resolve main
  git worktree list --porcelain -z
  changes "$base" "$candidate"
  git status --porcelain -z --untracked-files=no
  git diff-index --cached --name-only -z "$base"
  git merge --quiet --ff-only "$candidate"
  resolve main
  git update-ref -d refs/bloom/candidate
}

tidy() {
  sandbox "$work" sh "$scripts/inspect.sh" "$head"
  rm -rf "$work"
  open .
  git merge-base --is-ancestor "$(resolve refs/bloom/imported)" "$(resolve main)"
  git update-ref -d refs/bloom/imported
  resolve refs/bloom/pushed
  git worktree list --porcelain -z
  git merge-base --is-ancestor "$(resolve "$branch")" "$(resolve main)"
  git update-ref -d "$branch"
  git for-each-ref --format='%(raw)' refs/bloom/workspaces/work
  printf 'delete %s\n' refs/bloom/base refs/bloom/workspaces/work | git update-ref --stdin
}

for task in $(seq "$1"); do
  export BLOOM_BRANCH=bloom/task-$task
  branch=refs/heads/$BLOOM_BRANCH
  for job in cut_workspace run_turn import_work run_verify build_candidate advance_branch tidy; do
    $job
  done
done
