# In a repo: a worktree, a commit and a merge for each of $1 tasks, in the folder $2.
set -eu
for task in $(seq "$1"); do
  git worktree add --quiet -b "task-$task" "$2/$task"
  echo "$task" >"$2/$task/$task.txt"
  git -C "$2/$task" add --all
  git -C "$2/$task" commit --quiet --message "Task $task"
  git merge --quiet --no-ff --no-edit "task-$task"
  git worktree remove "$2/$task"
done
