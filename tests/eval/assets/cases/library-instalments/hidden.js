import assert from 'node:assert/strict';
import { test } from 'node:test';
import { invoiceOf, library } from '../../drivers/library.js';

const plan = (unitPrice, count, details) =>
  library.instalments(invoiceOf([{ product: 'Desk', quantity: 1, unitPrice }], details), count);
const dates = (dueOn, count) => plan(900, count, { dueOn }).map((payment) => payment.dueOn);

test('R1: adds up to the total with tax', () => {
  for (let count = 1; count <= 24; count++) {
    const payments = plan(10001, count, { taxPercent: 20 });
    assert.equal(payments.length, count);
    assert.equal(
      payments.reduce((sum, { amount }) => sum + amount, 0),
      12001,
    );
  }
});

test('R2: spreads what is left over across the first payments', () => {
  assert.deepEqual(
    plan(1003, 4).map(({ amount }) => amount),
    [251, 251, 251, 250],
  );
});

test('R3: goes back to the 31st after a short month', () => {
  assert.deepEqual(dates('2027-12-31', 5), [
    '2027-12-31',
    '2028-01-31',
    '2028-02-29',
    '2028-03-31',
    '2028-04-30',
  ]);
});

test('R3: gives the same dates in every time zone', () => {
  for (const zone of ['America/Los_Angeles', 'Pacific/Auckland', 'UTC']) {
    process.env.TZ = zone;
    assert.deepEqual(dates('2026-03-01', 3), ['2026-03-01', '2026-04-01', '2026-05-01']);
  }
});

test('R4: refuses a count that is out of range', () => {
  for (const count of [0, 25, 1.5, NaN, undefined])
    assert.throws(() => plan(900, count), RangeError);
});

test('R4: refuses a payment of zero', () => {
  assert.equal(plan(3, 3).length, 3);
  assert.throws(() => plan(3, 4), RangeError);
});
