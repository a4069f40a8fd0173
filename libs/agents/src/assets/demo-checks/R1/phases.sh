#!/bin/sh
# Scripted for the demo: no model wrote this check.
# The moon was at first quarter on 6 March 2025, full on the 14th, and at last quarter on the 22nd.
status=0
night() {
  got=$(node moon.js "$1" 2>&1 | tail -n 2 | tr '\n' ' ' | sed 's/^ *//; s/ *$//')
  printf 'input:    node moon.js %s\nexpected: %s\ngot:      %s\n' "$1" "$2" "$got"
  printf '%s\n' "$got" | grep -Eq "$3" || status=1
}
night 2025-03-06 'first quarter, about half lit, full in 7 or 8 days' \
  '^First quarter, [45][0-9]% lit\. Full in about [78] days\.$'
night 2025-03-14 'full moon, all lit' '^Full moon, (99|100)% lit\.$'
night 2025-03-21 'last quarter, about half lit, full in 22 or 23 days' \
  '^Last quarter, [45][0-9]% lit\. Full in about 2[23] days\.$'
exit $status
