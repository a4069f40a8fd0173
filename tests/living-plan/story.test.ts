import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bloomHome } from '@bloom/testing';
import { expect, it } from 'vitest';
import { showEventsOnFailure, until } from '../github/fixtures/team.ts';
import { PLACES } from './fixtures/places.ts';
import {
  COMMAS,
  exporter,
  HEADING,
  NEW_CHOICE,
  OLD_CHOICE,
  REQUEST,
  startModel,
  TABS,
  TOTALS,
} from './fixtures/script.ts';

const RENAMED = 'src/accounts/orders.js';
const OLD_RECORD = 'docs/decisions/0001-write-exports-as-csv.md';
const NEW_RECORD = 'docs/decisions/0002-write-exports-as-tsv.md';

it.each(Object.keys(PLACES))(
  'ships, changes its mind, ships again and remembers why, on %s',
  async (where) => {
    const place = await PLACES[where]();
    const model = await startModel();
    const bloom = bloomHome({ env: { BLOOM_ENGINEER: 'simulator', ...place.env, ...model.env } });
    showEventsOnFailure(bloom);
    writeFileSync(join(bloom.home, 'config.yaml'), 'checks_grace_seconds: 0\n');
    const { id } = await bloom.json(['new', 'Export the orders', ...place.repoOption]);
    const { open, landed, recorded } = watch(bloom, id);
    const onMain = (path) => place.git('show', `main:${path}`);

    // Ship. After the PRD, the plan and the decision are asked about in whichever order they are ready.
    for (let approvals = 0; approvals < 3; approvals++) {
      await bloom.ok(['answer', (await open()).id, 'yes']);
    }
    await recorded('0001');
    model.allowReviewOf('export');
    const first = await landed('export');
    await landed('total');
    expect(onMain(OLD_RECORD)).toMatch(/^status: accepted$/m);

    const renaming = place.commit(
      { 'src/export.js': null, [RENAMED]: HEADING + exporter(',') },
      'Move the export',
    );

    // Change a shipped requirement.
    const { stdout: proposal } = await bloom.ok(['say', id, REQUEST]);
    expect(proposal).toContain(TABS);
    expect(proposal).toMatch(/Merged work that it touches[^]*rework-export/);
    expect(proposal).not.toContain('rework-total');
    expect(onMain('PRD.md')).toContain(COMMAS);
    await bloom.ok(['approve', id]);

    // Supersede the decision, and ship again.
    const draft = await open();
    expect(draft.purpose).toBe('decision');
    expect(draft.document).toContain(`It supersedes 0001 (${OLD_CHOICE}). Built on that: export.`);
    await bloom.ok(['say', id, 'yes']);
    await recorded('0002');
    model.allowReviewOf('rework-export');
    const second = await landed('rework-export');
    await bloom.ok(['status', id, '--wait']);
    expect(onMain('PRD.md')).toContain(TABS);
    expect(onMain(OLD_RECORD)).toMatch(/^status: superseded$/m);
    expect(onMain(NEW_RECORD)).toMatch(/^status: accepted$/m);
    for (const landing of [first, second]) place.expectDelivered(landing);

    const { args, cwd = bloom.cwd } = place.asking(id);
    const places = [`${RENAMED}:1`, `${RENAMED}:3`, `${RENAMED}:4`, 'src/total.js:1'];
    const askWhy = () => Promise.all(places.map((at) => bloom.json(['why', at, ...args], { cwd })));
    const calls = model.requests.length;
    const answers = await askWhy();
    const [heading, oldLine, newLine, untouched] = answers.map(({ reasons }) => reasons[0]);

    expect(heading).toMatchObject({ kind: 'outside', commit: { commit: renaming }, landing: null });
    const byOwner = (...ids) => ids.map((id) => ({ id, by: 'owner', automatic: false }));
    expect(oldLine).toMatchObject({
      kind: 'task',
      byTrailer: false,
      lines: [{ origin: { path: 'src/export.js', line: 2 } }],
      landing: {
        task: { id: 'export' },
        commit: first.commit,
        requirements: [{ id: 'R1', revision: 1, text: COMMAS, now: TABS }],
        decisions: [{ id: '0001', status: 'superseded', derivesFrom: { approval: 'prd-1' } }],
        review: { approved: true, criteria: [{ criterion: 'export works', met: true }] },
        approvals: byOwner('prd-1', 'plan-1'),
        followedBy: ['rework-export'],
      },
      replacements: [{ id: '0002', title: NEW_CHOICE }],
    });
    expect(answers[2].text).toContain("fields.join('\\t')");
    expect(newLine).toMatchObject({
      kind: 'task',
      byTrailer: false,
      landing: {
        task: { id: 'rework-export' },
        commit: second.commit,
        requirements: [{ id: 'R1', revision: 2, text: TABS, now: TABS }],
        decisions: [
          { id: '0002', status: 'accepted', supersedes: ['0001'], motivates: ['rework-export'] },
        ],
        review: {
          approved: true,
          criteria: [{ criterion: 'Fields are joined by tabs', met: true }],
        },
        approvals: byOwner('prd-2', 'plan-2'),
        followedBy: [],
      },
      replacements: [],
    });
    expect(newLine.landing.spentUsd).toBeGreaterThan(0);
    expect(untouched.landing).toMatchObject({
      task: { id: 'total' },
      requirements: [{ id: 'R2', revision: 1, now: TOTALS }],
      decisions: [],
      followedBy: [],
    });

    await bloom.ok(['rebuild']);
    expect(await askWhy()).toEqual(answers);
    const { stdout: inWords } = await bloom.ok(['why', `${RENAMED}:3`, ...args], { cwd });
    for (const part of ['R1', OLD_CHOICE, NEW_CHOICE, 'rework-export'])
      expect(inWords).toContain(part);
    expect(model.requests).toHaveLength(calls);
  },
  600_000,
);

/** Waits go through the API, as a command for each look would take most of the test's time. */
function watch(bloom, id) {
  const find = (part, what, test) =>
    until(what, async () => {
      const { items } = await bloom.api(`/api/projects/${id}/${part}`);
      return items.find(test);
    });
  const seen = new Set();
  return {
    async open() {
      const question = await find('questions', 'a question', ({ id }) => !seen.has(id));
      seen.add(question.id);
      return question;
    },
    landed: (task) => find('landings', `${task} to land`, (landing) => landing.task.id === task),
    recorded: (number) => find('decisions', `decision ${number}`, ({ id }) => id === number),
  };
}
