import { shellWord } from '@bloom/sandbox';

/** The script that runs exported checks. Each path is from the script's own folder. */
export const runScript = (paths: string[]) => `#!/usr/bin/env bash
# Written by \`bloom check export\`. Run it inside the repo, after the repo's setup.
# It exits 1 if a check fails. Evidence goes to $BLOOM_EVIDENCE, or else to a temporary folder.
# A check of a page needs the package playwright-core, and $BLOOM_CHROMIUM or Playwright's Chromium.
checks=(
${paths.map((path) => `  ${shellWord(path)}`).join('\n')}
)

here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd) || exit 1
top=$(git rev-parse --show-toplevel) || exit 1
evidence=\${BLOOM_EVIDENCE:-$(mktemp -d)}
mkdir -p -- "$evidence" && evidence=$(CDPATH= cd -- "$evidence" && pwd) || exit 1
work=$(mktemp -d) || exit 1
export BLOOM_BROWSER=$here/browser.mjs

# Each check has a process group, so that a server that it leaves running can be ended.
set -m
group=
clean_up() {
  [ -z "$group" ] || kill -KILL -- "-$group" 2>/dev/null
  group=
  chmod -R u+w "$work" && rm -rf "$work/repo"
}
trap 'clean_up; rm -rf "$work"' EXIT

failed=0
for check in "\${checks[@]}"; do
  # A check may change or delete files, so it gets a copy of the checkout.
  cp -a "$top/." "$work/repo" && mkdir -p "$evidence/$check" || exit 1
  (cd "$work/repo" && BLOOM_EVIDENCE=$evidence/$check exec "$here/$check") </dev/null >"$work/output" 2>&1 &
  group=$!
  if wait "$group"; then
    echo "passed  $check"
  else
    failed=$((failed + 1))
    echo "FAILED  $check"
    awk '{ print "  | " $0 }' "$work/output"
  fi
  clean_up
done

echo "$failed of \${#checks[@]} failed. Evidence is in $evidence"
[ "$failed" = 0 ]
`;
