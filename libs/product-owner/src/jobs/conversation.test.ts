import { ProjectSettings } from '@bloom/contracts';
import { blockOf } from '@bloom/testing';
import { expect, it } from 'vitest';
import { scriptedAdviser } from '../fixtures/advisers.ts';
import { converse } from './conversation.ts';

const conversation = [{ author: 'owner', text: 'Could it do JSON too?' }];
const change = { intent: 'change', reply: 'JSON too; a proposal will follow.' };
const answer = { intent: 'question', reply: 'Edit tasks.yaml.' };

it('passes on how the model sorted a message', async () => {
  const input = { status: 'All done.', conversation, mayChange: true };
  expect(await converse(input, await scriptedAdviser(change))).toEqual(change);
});

it('promises no proposal for a plan that is kept in files', async () => {
  const adviser = await scriptedAdviser(change, answer);
  expect(await converse({ status: '', conversation, mayChange: false }, adviser)).toEqual(answer);
  expect(blockOf(adviser.requests[1], 'problems')).toContain('never `change`');
});

it('reads a change of settings as `bloom config set` does, and has a wrong key corrected', async () => {
  const configuration = { settings: ProjectSettings.parse({}), repos: [{ name: 'shop' }] };
  const asking = (key) => ({
    intent: 'configure',
    reply: 'Yes.',
    settings: [{ key, value: 'make' }],
  });
  const adviser = await scriptedAdviser(asking('verifi'), asking('verify'));
  const { changes } = await converse({ status: '', conversation, configuration }, adviser);
  expect(changes).toEqual([{ path: ['repos', 'shop', 'verify'], value: 'make' }]);
  expect(blockOf(adviser.requests[1], 'problems')).toContain('Did you mean "verify"?');
});
