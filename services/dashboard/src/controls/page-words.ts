// Bloom words its questions and reasons once, for a terminal and a chat too, and the log keeps them
// so. A page has buttons and links, so it says those parts its own way. Each pattern is one exact
// wording, so that no agent's words are changed. tests/reference/page-words.test.ts keeps them in step.

const REWORDINGS: [RegExp, string][] = [
  // How to answer
  [/\n\nAllow it\? "always" allows [^\n]*$/, '\n\nAllow it?'],
  [/\n\nAnswer "retry"(?: or "skip")?\.$/, ''],
  [/\n\nAnswer "retry" \(or "retry: your advice"\)[^\n]*$/, ''],
  [/\n\nAnswer "restore" to queue \S+ again, "go on" to do without it[^\n]*$/, ''],
  [/Answer "fix" \(or "fix: your advice"\) to have its/, 'Choose "fix" to have its'],
  [/Answer ("(?:retry|update)" (?:once|to) )/g, 'Choose $1'],
  [/Answer "(?:tasks|feature)" to approve, and have/, 'You can instead have'],
  [/ To take another, answer with its letter\.| Or answer "no:" and what to change\./g, ''],
  [/ If not, say what to change\.$/, ''],
  [
    / "no" (?:gives the merge up and keeps the files|holds it), and "no: what to change" [^\n]*$/,
    '',
  ],
  [/"(go on|change)", or "\1: (?:your advice|what it should say)", to/g, '"$1" to'],
  [
    /"change setup: COMMAND" or "change verify: COMMAND" to use another/,
    '"change setup" or "change verify" to use another command',
  ],

  // Ids
  [/\n\nIts work is on `bloom\/\S+`\.$/, ''],
  [
    /(Waiting for your answer) to q-\w+: \S+ \(.+?\) is (ready for you|stuck|blocked)/,
    '$1: it is $2',
  ],
  [/Waiting for your answer to q-\w+:/g, 'Waiting for your answer:'],
  [/ Answer q-\w+\./g, ''],
  [/^q-\w+ is not an open question.*/, 'That question has been answered or withdrawn meanwhile.'],
  [/\bq-\w+ is still open\./, 'The question is still open.'],

  // Commands
  [/ To read it: (?:`git diff \w+ \w+` in .*|open the task in the dashboard .*)/, ''],
  [/\n\nTo run it: `bloom try [^`]+`/, ''],
  [/\n\n`bloom workspace diff \S+` shows all that would land\./, ''],
  [/\n\nIf a check of your own is wrong, replace it by adding it again under its name: .*/, ''],
  [/`bloom (?:resume \w+|run)` (sets it going|brings it back|starts them)/g, 'Resume $1'],
  [/run `bloom resume \w+` to be asked again/, 'choose Resume to be asked again'],
  [/Run `bloom resume \w+` first/, 'Resume it first'],
  [/`bloom reset \S+` queues it again/g, 'Retry, in the task, queues it again'],
  [
    /`bloom reset \S+ --project \w+` has it merged/,
    'Retry, in the task that delivers it, has it merged',
  ],
  [/(do|mend) it and run `bloom done \S+`/g, '$1 it, and say that it is done'],
  [/`bloom list` shows what each task waits for/, 'Details shows what each task waits for'],
  [/`bloom show` gives those of a task/, 'Each task shows its own'],
  [
    /`bloom check show [^`]+` gives (?:its runs|the checks and their runs)/g,
    'The report has the runs',
  ],
  [
    /`bloom check \w+` offers to mend or retire it/,
    'Running that project’s checks offers to mend or retire it',
  ],
  [/`bloom diff \w+` shows/, 'Review shows'],
  [/`bloom workspace archive \S+` lists/, 'Archive, in its workspace, lists'],
  [/as with `bloom workspace archive`/, 'as by archiving workspaces'],
  [/`bloom memory accept \S+` makes/, 'Accepting it, in Settings, makes'],
  [/`bloom budget <project> --daily <dollars>`/, 'the daily budget in Settings'],
  [/raise `verify_timeout_minutes` with `bloom config set`/, 'raise its time limit in Settings'],
  [
    /add it to the list with `bloom config set grants\.network`/g,
    'add it to the grants in Settings',
  ],
  [/: `bloom credential set (\w+)`/, ' as `$1`, in Credentials'],
  [/\nThe whole log: `bloom logs [^`]+`/g, ''],
];

export const inPageWords = (text: string) =>
  REWORDINGS.reduce((words, [pattern, instead]) => words.replace(pattern, instead), text);
