#!/bin/sh
# Scripted for the demo: no model wrote this check.
# It runs its own copy of the command, and never text from the README.
if ! grep -qs '^node moon\.js 1969-07-20' README.md; then
  got='no such command in README.md'
elif node moon.js 1969-07-20 2>&1 | grep -q '% lit'; then
  got='README.md shows it, and it works'
else
  got='README.md shows it, and it fails'
fi
expected='README.md shows it, and it works'
printf 'input:    node moon.js 1969-07-20\nexpected: %s\ngot:      %s\n' "$expected" "$got"
[ "$got" = "$expected" ]
