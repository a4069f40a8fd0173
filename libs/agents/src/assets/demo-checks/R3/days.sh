#!/bin/sh
# Scripted for the demo: no model wrote this check.
status=0
day() {
  printed=$(node moon.js "$1" 2>&1)
  got="status $?, $(printf '%s\n' "$printed" | tail -n 2 | head -n 1)"
  printf 'input:    node moon.js %s\nexpected: status %s, and "%s"\ngot:      %s\n' "$1" "$2" "$3" "$got"
  case $got in "status $2, "*"$3"*) ;; *) status=1 ;; esac
}
day 1969-07-20 0 '% lit'
day 2025-02-30 2 'is not a date'
exit $status
