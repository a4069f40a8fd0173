# Gives a workspace its target as a ref, for a person who is about to use git there.
. "${0%/*}/common.sh"
. "${0%/*}/person.sh"

if intact; then follow_targets_at_rest; fi
