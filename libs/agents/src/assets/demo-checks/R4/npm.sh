#!/bin/sh
# Scripted for the demo: no model wrote this check.
# With no package.json here, npm would run the scripts of one in a folder above.
if [ ! -f package.json ]; then
  printf 'input:    npm start\nexpected: a package.json\ngot:      none\n'
  exit 1
fi
status=0
script() {
  printed=$(npm --silent --no-update-notifier "$1" 2>&1)
  got="status $?, $(printf '%s\n' "$printed" | grep -Eo "$3" | head -n 1)"
  printf 'input:    npm %s\nexpected: status 0, and %s\ngot:      %s\n' "$1" "$2" "$got"
  case $got in 'status 0, '?*) ;; *) status=1 ;; esac
}
script start 'how much is lit' '[0-9]+% lit'
script test 'tests that pass' 'pass [1-9][0-9]*'
exit $status
