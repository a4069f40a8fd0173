# Notes what `setup` made, so that it does not pass for anyone's work. A new lockfile is committed.
. "${0%/*}/common.sh"

LOCKFILE='(^|/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|Package\.resolved|packages\.lock\.json|\.terraform\.lock\.hcl|(yarn|bun|deno|uv|poetry|pdm|pixi|Pipfile|Cargo|Gemfile|composer|mix|pubspec|Podfile|flake)\.lock)$'
before=.git/bloom-before-setup

intact || rebuild
lockfiles=$(paths ls-files --others --exclude-standard | grep -E "$LOCKFILE" || :)
is_fresh=$([ -f $before ] || echo yes)
printf '\n' >>$before
printf '%s\n' "$lockfiles" $BLOOM_COPIED | grep . | identify >>$before
uncommitted_files | identify |
  awk 'NR == FNR { there[$0]; next } !($0 in there)' $before - >>$setup_record
rm $before
cut -d ' ' -f 2- $setup_record | head -n 2000 | sed 's/^/made /' >&4

if [ -n "$lockfiles" ] && [ -n "$is_fresh" ] && [ "$(resolve HEAD)" = "$BLOOM_BASE" ]; then
  repair
  git add -- $lockfiles
  git commit --quiet --message "$BLOOM_MESSAGE" -- $lockfiles
  git update-ref $given HEAD
fi
