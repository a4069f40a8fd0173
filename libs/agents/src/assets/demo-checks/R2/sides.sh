#!/bin/sh
# Scripted for the demo: no model wrote this check.
# It looks at the middle row of the picture, at the two quarters of March 2025.
status=0
night() {
  row=$(node moon.js "$1" 2>&1 | grep -e █ -e ░ | sed -n '7s/ //gp')
  case $row in
    ░*█) got="lit from the right" ;;
    █*░) got="lit from the left" ;;
    *) got="no half moon" ;;
  esac
  printf 'input:    node moon.js %s (%s)\nexpected: %s\ngot:      %s  %s\n' "$1" "$2" "$3" "$got" "$row"
  [ "$got" = "$3" ] || status=1
}
night 2025-03-06 waxing 'lit from the right'
night 2025-03-22 waning 'lit from the left'
exit $status
