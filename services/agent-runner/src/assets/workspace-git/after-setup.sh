# Commits what `setup` made, such as a lock file, so that it does not pass for the agent's work.
. "${0%/*}/common.sh"

repair
if [ "$(resolve HEAD)" = "$BLOOM_BASE" ]; then
  commit_leftovers
  git update-ref $given HEAD
fi
