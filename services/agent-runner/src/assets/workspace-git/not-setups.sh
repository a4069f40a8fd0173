# Takes the paths on standard input out of the record of what `setup` made.
. "${0%/*}/common.sh"

awk 'NR == FNR { theirs[$0]; next } { path = $0; sub(/^[^ ]* /, "", path) } !(path in theirs)' \
  - $setup_record >$setup_record.new
mv $setup_record.new $setup_record
