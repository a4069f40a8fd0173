import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepo, scratchFolder } from '@bloom/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { audit } from './audit.ts';
import { processesNaming, readGit, readWorkspaces } from './evidence.ts';
import { PROCESSES, scenario } from './scenario.ts';

const NO_FAULTS = {
  lostWork: [],
  doubledMerges: [],
  overlappingAttempts: [],
  orphans: [],
  otherFaults: [],
};

const turn = (job) => ['JobRequested', { job, type: 'RunTurn', purpose: { task: 't1' } }];
const commitOf = ([type, data], position, key = `key ${position}`) => ({
  position,
  aggregate: 'project.abc123',
  key,
  events: [{ type, data }],
});
const add = (evidence, event, key = undefined) =>
  evidence.commits.push(commitOf(event, evidence.commits.length + 1, key));

/** One task, whose first run was killed after a line, and whose second finished. */
function sound() {
  const events = [
    ['AttemptStarted', { task: 't1', attempt: 1 }],
    turn('j1'),
    ['JobSucceeded', { job: 'j1' }],
    ['NoteAdded', { text: 'Note 1' }],
    ['ChangeMerged', { change: 'c1', commit: 'abc' }],
    ['ChangeLanded', { change: 'c1', commit: 'abc' }],
    ['TaskDone', { task: 't1' }],
  ];
  const said = ['a began', 'a wrote 1', 'a alive', 'b began', 'b wrote 1'];
  return {
    tasks: ['t1'],
    commits: events.map((event, index) => commitOf(event, index + 1)),
    seenLive: [{ position: 2, key: 'key 2' }],
    journal: said
      .map((text) => text.split(' '))
      .map(([run, did, line]) => ({ task: 't1', run, did, line })),
    git: {
      merges: [{ commit: 'abc', task: 't1' }],
      lines: { t1: ['a 1', 'b 1'] },
      uncommitted: '',
    },
    notes: ['Note 1'],
    refused: ['Note 3'],
    fills: [{ wasFull: true }],
    restores: [{ before: { 'w/work/t1.txt': 'a 1\n' }, after: { 'w/work/t1.txt': 'a 1\n' } }],
    statuses: { t1: 'done' },
    processes: [],
    crashes: [],
    deadLetters: 0,
    gaveUp: null,
  };
}

const doctorings = {
  lostWork: {
    't2 is not on main': (e) => e.tasks.push('t2'),
    't1 landed, and is not done': (e) => e.commits.pop(),
    't1 landed, but no agent wrote it': (e) => (e.journal = []),
    'line 1 of run a of t1 is not on main': (e) => e.git.lines.t1.shift(),
    'abc landed, and has left main': (e) => (e.git.merges[0].commit = 'def'),
    '"Note 2" was acknowledged, and is gone': (e) => e.notes.push('Note 2'),
    'position 2 of the log was read, and is gone': (e) => (e.commits[1].key = 'another'),
    'a restore did not bring back w/work/t1.txt': (e) =>
      (e.restores[0].after['w/work/t1.txt'] = ''),
  },
  doubledMerges: {
    't1 is on main more than once': (e) => e.git.merges.push({ commit: 'def', task: 't1' }),
    'lines of t1 are on main more than once': (e) => e.git.lines.t1.push('b 1'),
    'the log has ChangeMerged more than once for c1': (e) =>
      add(e, ['ChangeMerged', { change: 'c1' }]),
    'the log has ChangeLanded more than once for c1': (e) =>
      add(e, ['ChangeLanded', { change: 'c1', commit: 'abc' }]),
    'the log has TaskDone more than once for t1': (e) => add(e, ['TaskDone', { task: 't1' }]),
  },
  overlappingAttempts: {
    'run a of t1 went on beside a later one': (e) =>
      e.journal.push({ task: 't1', run: 'a', did: 'alive' }),
    'the log gave t1 two turns at once': (e) => [add(e, turn('j2')), add(e, turn('j3'))],
  },
  orphans: {
    '7 still runs: sh agent.sh': (e) => e.processes.push({ pid: 7, command: 'sh agent.sh' }),
  },
  otherFaults: {
    'key 1 of project.abc123 took effect more than once': (e) =>
      add(e, ['ProjectPaused', {}], 'key 1'),
    '"Note 1" took effect more than once': (e) => add(e, ['NoteAdded', { text: 'Note 1' }]),
    'a fault cost t1 an attempt': (e) => add(e, ['AttemptStarted', { task: 't1', attempt: 2 }]),
    'the owner was asked: Why?': (e) => add(e, ['QuestionAsked', { text: 'Why?' }]),
    't1 is done, and the API says todo': (e) => (e.statuses.t1 = 'todo'),
    '"Note 3" was refused as not stored, and took effect': (e) =>
      add(e, ['NoteAdded', { text: 'Note 3' }]),
    'a fill left room on the disk': (e) => e.fills.push({ wasFull: false }),
    'j2 failed: No room': (e) =>
      add(e, ['JobFailed', { job: 'j2', failure: { message: 'No room' } }]),
    'j6 failed: Down': (e) => {
      for (const job of ['j2', 'j3', 'j4', 'j5', 'j6']) {
        add(e, turn(job));
        add(e, ['JobFailed', { job, failure: { kind: 'environment', message: 'Down' } }]);
      }
    },
    'dead letters: 2': (e) => (e.deadLetters = 2),
    "the owner's checkout was left changed: D a": (e) => (e.git.uncommitted = 'D a'),
    'ingress ended by itself': (e) => e.crashes.push('ingress ended by itself'),
    'gave up': (e) => (e.gaveUp = 'gave up'),
  },
};

describe('the audit', () => {
  it('finds nothing in a run that recovered', () => {
    expect(audit(sound())).toEqual(NO_FAULTS);
  });

  for (const [kind, cases] of Object.entries(doctorings)) {
    it.each(Object.keys(cases))(`finds, as ${kind}: %s`, (fault) => {
      const evidence = sound();
      cases[fault](evidence);
      expect(audit(evidence)).toEqual({ ...NO_FAULTS, [kind]: [fault] });
    });
  }
});

describe('the evidence', () => {
  it('shows a real repo as it is, with a task merged twice', () => {
    const repo = makeRepo({ 'check.sh': '' });
    const message = 'Write t1\n\nBloom-Task: t1';
    const first = repo.commit({ 'work/t1.txt': 'a 1\n' }, message);
    const second = repo.commit({ 'work/t1.txt': 'a 1\na 1\n' }, message);
    repo.write({ 'check.sh': null });
    expect(readGit(repo)).toEqual({
      merges: [second, first].map((commit) => ({ commit, task: 't1' })),
      lines: { t1: ['a 1', 'a 1'] },
      uncommitted: ' D check.sh',
    });
  });

  it('shows what lies in real workspaces', () => {
    const home = scratchFolder();
    mkdirSync(join(home, 'workspaces/w/work'), { recursive: true });
    writeFileSync(join(home, 'workspaces/w/work/t1.txt'), 'a 1\n');
    expect(readWorkspaces(home)).toEqual({ 'w/work/t1.txt': 'a 1\n' });
  });

  it("shows a real process that names the run's folder, until it ends", async () => {
    const folder = scratchFolder();
    const idle = ['-e', 'process.stdin.resume()'];
    const children = [
      spawn(process.execPath, [...idle, folder]),
      spawn(process.execPath, idle, { env: { HOME: folder } }),
    ];
    onTestFinished(() => children.forEach((child) => child.kill()));
    const found = async () => new Set((await processesNaming(folder)).map(({ pid }) => pid));
    await expect.poll(found).toEqual(new Set(children.map(({ pid }) => pid)));
    await Promise.all(children.map((child) => child.kill() && once(child, 'exit')));
    expect(await found()).toEqual(new Set());
  });
});

it('deals the same scenario for a seed, and kills everything in each round', () => {
  const size = { tasks: 100, kills: 200, fills: 4, restores: 2 };
  const { tasks, blows } = scenario({ seed: 1, ...size });
  expect(scenario({ seed: 1, ...size })).toEqual({ tasks, blows });
  expect(scenario({ seed: 2, ...size }).blows).not.toEqual(blows);
  expect([tasks.length, blows.length]).toEqual([100, 200]);
  expect(blows.flatMap(({ fill }) => fill?.withKill ?? [])).toEqual([false, true, false, true]);
  expect(blows.flatMap(({ restore }, at) => (restore ? at : []))).toEqual([50, 150]);
  const firstRound = blows.slice(0, PROCESSES.length).map(({ victim }) => victim);
  expect(firstRound.sort()).toEqual([...PROCESSES].sort());
});
