# A stand-in for a coding agent. It keeps a journal outside its workspace, as a witness that owes
# nothing to Bloom's log: one line for each thing that each of its runs does.
witness=$1
run=$(od -An -N6 -tx1 /dev/urandom | tr -d ' \n')
say() { echo "$BLOOM_TASK_ID $run $1" >>"$witness/journal"; }

cat >/dev/null
say began

# Like a development server that an agent starts and forgets. Bloom has to end it.
while [ -e "$witness/running" ]; do
  say alive
  sleep 0.3
done </dev/null >/dev/null 2>&1 &

mkdir -p work || exit 1
for line in 1 2 3; do
  echo "$run $line" >>"work/$BLOOM_TASK_ID.txt" || exit 1
  say "wrote $line"
  sleep 0.2
done

# So that the kills spread over the project, and none is spent on one that has finished.
while [ -e "$witness/ahead" ]; do sleep 0.3; done
while [ "$BLOOM_TASK_ID" = last ] && [ -e "$witness/killing" ]; do sleep 0.3; done
