import { expect, it } from 'vitest';
import { claudeCodeFailure } from './failure.ts';

const NOW = Date.parse('2027-01-10T12:00:30Z');
const success = (result) => claudeCodeFailure({ type: 'result', subtype: 'success', result }, NOW);

it.each([
  ["You've hit your limit · resets 3pm (Europe/Paris)", '2027-01-10T14:00:00.000Z'],
  ["You've hit your session limit · resets 12:02pm (UTC)", '2027-01-10T12:02:00.000Z'],
  ['5-hour limit reached ∙ resets 12am (Asia/Kolkata)', '2027-01-10T18:30:00.000Z'],
  ["You're out of extra usage · resets Jan 14, 9am (UTC)", '2027-01-11T09:00:00.000Z'],
  ["You've hit your limit · resets 11:59am (UTC)", '2027-01-10T12:01:30.000Z'],
  ["You've hit your limit · resets 3pm (Nowhere/Known)", '2027-01-10T12:01:30.000Z'],
  ["You've hit your weekly limit", '2027-01-10T12:01:30.000Z'],
])('finds the limit in a successful result: %s', (notice, resetsAt) => {
  expect(success(notice)).toMatchObject({ kind: 'limit', resetsAt });
});

it.each([
  'Added a banner for "You\'ve hit your limit".',
  "You've reached your goal: the export works.",
  'Rate limiting is done; the limit resets at 3pm.',
])('takes no summary for a notice: %s', (summary) => {
  expect(success(summary)).toBeNull();
});

it('goes on while a warning or extra usage lets it', () => {
  const event = (info) => claudeCodeFailure({ type: 'rate_limit_event', rate_limit_info: info });
  expect(event({ status: 'allowed_warning' })).toBeNull();
  expect(event({ status: 'rejected', isUsingOverage: true })).toBeNull();
  expect(event({ status: 'rejected' })).toMatchObject({ kind: 'limit' });
});
