# For a person who is about to use git in a workspace: gives it its target as a ref, and their name.
. "${0%/*}/common.sh"
. "${0%/*}/person.sh"

intact || exit 0
name_author
follow_targets_at_rest
