/** Each audit gives a sentence for each fault that it finds in a run's evidence. */
export const audit = (evidence) => ({
  lostWork: lostWork(evidence),
  doubledMerges: doubledMerges(evidence),
  overlappingAttempts: [...overlapsInJournal(evidence), ...overlapsInLog(evidence)],
  orphans: evidence.processes.map(({ pid, command }) => `${pid} still runs: ${command}`),
  otherFaults: otherFaults(evidence),
});

const eventsOf = (commits, type: string) =>
  commits.flatMap(({ events }) => events.filter((e) => e.type === type).map(({ data }) => data));

function repeats(names: string[]): string[] {
  const seen = new Set();
  return [...new Set(names.filter((name) => seen.has(name) || !seen.add(name)))];
}

function lostWork({ tasks, journal, git, commits, seenLive, notes, restores }) {
  const done = new Set(eventsOf(commits, 'TaskDone').map(({ task }) => task));
  const merged = new Set(git.merges.map(({ task }) => task));
  const onMain = new Set(git.merges.map(({ commit }) => commit));
  const noted = new Set(eventsOf(commits, 'NoteAdded').map(({ text }) => text));
  const keys = new Map(commits.map(({ position, key }) => [position, key]));
  const written = journal.filter(({ did }) => did === 'wrote');
  // A task that never landed is one loss, not one for each of its lines.
  const landed = tasks.filter((task) => merged.has(task));
  return [
    ...tasks.filter((task) => !merged.has(task)).map((task) => `${task} is not on main`),
    ...landed.filter((task) => !done.has(task)).map((task) => `${task} landed, and is not done`),
    ...landed
      .filter((task) => !written.some((entry) => entry.task === task))
      .map((task) => `${task} landed, but no agent wrote it`),
    ...written
      .filter(
        ({ task, run, line }) => merged.has(task) && !git.lines[task]?.includes(`${run} ${line}`),
      )
      .map(({ task, run, line }) => `line ${line} of run ${run} of ${task} is not on main`),
    ...eventsOf(commits, 'ChangeLanded')
      .filter(({ commit }) => !onMain.has(commit))
      .map(({ commit }) => `${commit} landed, and has left main`),
    ...notes
      .filter((text) => !noted.has(text))
      .map((text) => `"${text}" was acknowledged, and is gone`),
    ...seenLive
      .filter(({ position, key }) => keys.get(position) !== key)
      .map(({ position }) => `position ${position} of the log was read, and is gone`),
    ...restores.flatMap(({ before, after }) =>
      Object.keys(before)
        .filter((path) => after[path] !== before[path])
        .map((path) => `a restore did not bring back ${path}`),
    ),
  ];
}

function doubledMerges({ git, commits }) {
  const twice = (type: string, field: string) =>
    repeats(eventsOf(commits, type).map((data) => data[field])).map(
      (name) => `the log has ${type} more than once for ${name}`,
    );
  return [
    ...repeats(git.merges.map(({ task }) => task)).map(
      (task) => `${task} is on main more than once`,
    ),
    ...Object.keys(git.lines)
      .filter((task) => repeats(git.lines[task]).length > 0)
      .map((task) => `lines of ${task} are on main more than once`),
    ...twice('ChangeMerged', 'change'),
    ...twice('ChangeLanded', 'change'),
    ...twice('TaskDone', 'task'),
  ];
}

/** A run, or something that it started, did anything after a later run of its task began. */
function overlapsInJournal({ journal }) {
  const latest = new Map();
  const faults = new Set<string>();
  for (const { task, run, did } of journal) {
    if (did === 'began') latest.set(task, run);
    else if (latest.get(task) !== run)
      faults.add(`run ${run} of ${task} went on beside a later one`);
  }
  return [...faults];
}

function overlapsInLog({ commits }) {
  const turns = new Map();
  const faults = [];
  for (const { type, data } of commits.flatMap(({ events }) => events)) {
    if (['JobSucceeded', 'JobFailed', 'JobCancelled'].includes(type)) turns.delete(data.job);
    if (type !== 'JobRequested' || data.type !== 'RunTurn') continue;
    const { task } = data.purpose;
    if ([...turns.values()].includes(task)) faults.push(`the log gave ${task} two turns at once`);
    turns.set(data.job, task);
  }
  return faults;
}

/** A fault may fail a job that it cuts into, but one of the quick retries must then succeed. */
function lastingFailures(commits) {
  const slots = new Map();
  const times = new Map();
  return commits.flatMap(({ aggregate, events }) =>
    events.flatMap(({ type, data }) => {
      if (type === 'JobRequested') slots.set(data.job, aggregate + JSON.stringify(data.purpose));
      const slot = slots.get(data.job);
      if (type === 'JobSucceeded') times.delete(slot);
      if (type !== 'JobFailed') return [];
      times.set(slot, (times.get(slot) ?? 0) + 1);
      return data.failure.kind === 'environment' && times.get(slot) <= QUICK_RETRIES ? [] : [data];
    }),
  );
}

const QUICK_RETRIES = 4;

function otherFaults({ commits, git, statuses, deadLetters, crashes, gaveUp, refused, fills }) {
  const commands = commits.map(({ aggregate, key }) => `${key} of ${aggregate}`);
  const withdrawn = eventsOf(commits, 'QuestionWithdrawn').map(({ question }) => question);
  const notes = eventsOf(commits, 'NoteAdded').map(({ text }) => `"${text}"`);
  return [
    ...(gaveUp ? [gaveUp] : []),
    ...crashes,
    ...repeats([...commands, ...notes]).map((name) => `${name} took effect more than once`),
    ...refused
      .filter((text) => notes.includes(`"${text}"`))
      .map((text) => `"${text}" was refused as not stored, and took effect`),
    ...fills.filter(({ wasFull }) => !wasFull).map(() => 'a fill left room on the disk'),
    ...eventsOf(commits, 'AttemptStarted')
      .filter(({ attempt }) => attempt > 1)
      .map(({ task }) => `a fault cost ${task} an attempt`),
    ...eventsOf(commits, 'QuestionAsked')
      // A full disk is rightly on the owner's list, for as long as it lasts.
      .filter(
        ({ type, question }) =>
          type !== 'todo' || fills.length === 0 || !withdrawn.includes(question),
      )
      .map(({ text }) => `the owner was asked: ${text}`),
    ...eventsOf(commits, 'TaskDone')
      .filter(({ task }) => statuses[task] !== 'done')
      .map(({ task }) => `${task} is done, and the API says ${statuses[task]}`),
    ...lastingFailures(commits).map(({ job, failure }) => `${job} failed: ${failure.message}`),
    ...(deadLetters > 0 ? [`dead letters: ${deadLetters}`] : []),
    ...(git.uncommitted ? [`the owner's checkout was left changed: ${git.uncommitted}`] : []),
  ];
}
