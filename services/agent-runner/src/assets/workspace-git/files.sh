# Writes the paths of the files that git tracks or does not ignore to descriptor 3, each ended by a NUL.
#
# In: BLOOM_MOST_BYTES.
. "${0%/*}/common.sh"

if ! intact; then
  echo 'Its git directory cannot be read. The next turn makes a new one.'
  exit 1
fi

# Each path has a tag before it: `R` for a file that is gone, which is also listed as tracked.
git ls-files -z -t --cached --deleted --others --exclude-standard | head -c "$BLOOM_MOST_BYTES" >&3
