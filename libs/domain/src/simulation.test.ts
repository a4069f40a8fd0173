import { eventGroups } from '@bloom/contracts';
import { expect, it } from 'vitest';
import { simulate } from './fixtures/simulation/simulate.ts';

const { BLOOM_TEST_SEED: only, BLOOM_TEST_HISTORIES: histories = '2000' } = process.env;
const seeds = only ? [Number(only)] : Array.from({ length: Number(histories) }, (_, n) => n + 1);

/** Bad news that the real workers bring, and that no event's type alone shows. */
const SETBACKS = {
  'unsafe work': ({ work }) => work?.unsafe,
  'work that only a person can mend': ({ work }) => work?.needsPerson,
  'a large file that was allowed': ({ allowed }) => allowed?.length > 0,
  'ignored source': ({ feedback }) => feedback?.reason === 'ignored_files',
  'a rewritten target': ({ feedback }) => feedback?.text.includes('rewritten'),
  'a kept workspace': ({ kept }) => kept,
  'an abandoned merge': ({ summary }) => summary?.includes('abandoned'),
  'conflict markers': ({ summary }) => summary?.includes('markers'),
  'a failed setup': ({ passed }) => passed === false,
  ...Object.fromEntries(
    ['preflight', 'setup', 'verify', 'agent'].map((by) => [
      `a host that ${by} wants`,
      ({ wantedBy }) => wantedBy === by,
    ]),
  ),
  'a flaky verify': ({ verification }) => verification?.outcome === 'flaky',
  'a remembered pass': ({ verification }) => verification?.remembered,
  'a base with no code': ({ verification }) => verification?.outcome === 'empty',
  "a session's turn": ({ inSession, outcome }) => inSession && outcome,
  "a session's permission": ({ inSession, allowed }) => inSession && allowed,
  'a stranded task': ({ purpose }) => purpose?.kind === 'stranded',
  "an approval of the owner's in a change of plan": ({ run, node }) =>
    run && node?.includes('spend'),
  'a flaky check': ({ runs }) => runs?.some(({ now }) => now.outcome === 'flaky'),
  'a proven requirement': ({ text }) => text?.includes(': proven.'),
  'a requirement that was fixed': ({ text }) => text?.includes('It failed until'),
  'a red base': ({ verification }) => verification?.baseRed,
};

it(`keeps the promises through ${seeds.length} histories`, { timeout: 3_600_000 }, () => {
  const seen = new Set();
  for (const seed of seeds) {
    for (const { type, data } of simulate(seed).flatMap(({ events }) => events)) {
      seen.add(type);
      for (const [name, shows] of Object.entries(SETBACKS)) if (shows(data)) seen.add(name);
    }
  }
  // Histories that never reach a rule would prove nothing of it.
  const { Attempts, Changes, Jobs, Designs, Lifecycle, Sessions, Workspaces } = eventGroups;
  const { Acceptance, Features } = eventGroups;
  const { StudiesDrawn, SurfaceReported, DeliverableSignedOff } = Designs;
  const { SessionOpened, PromptSent, TurnStopped } = Sessions;
  const { WorkspaceStarted, WorkspaceOffered, WorkspaceLost, WorkspaceKept } = Workspaces;
  const { WorkspaceArchived, RestoreRequested } = Workspaces;
  const wanted = Object.keys({
    ...{ ...Attempts, ...Changes, ...Jobs, ...Lifecycle, ...Acceptance, ...Features, ...SETBACKS },
    ...{
      StudiesDrawn,
      SurfaceReported,
      DeliverableSignedOff,
      SessionOpened,
      PromptSent,
      TurnStopped,
    },
    ...{ WorkspaceStarted, WorkspaceOffered, WorkspaceLost, WorkspaceKept },
    ...{ WorkspaceArchived, RestoreRequested },
  });
  const unseen = wanted.filter((name) => !seen.has(name));
  expect(only ? [] : unseen).toEqual([]);
});

it('tells the same history for the same seed', () => {
  expect(simulate(7)).toEqual(simulate(7));
});
