# Sends the commits of the workspace's branch as gather.sh does, and nothing that is uncommitted.
. "${0%/*}/common.sh"
. "${0%/*}/person.sh"

tip=$(branch_head)
send "$tip" "$tip"
