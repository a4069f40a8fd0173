import assert from 'node:assert/strict';
import { test } from 'node:test';
import { invoiceOf, library } from '../../drivers/library.js';

const tea = { product: 'Tea', quantity: 3, unitPrice: 450, discountPercent: 10 };
const net = (...lines) => library.totals(invoiceOf(lines)).net;

test('R1: takes the discount off the whole line', () => {
  assert.equal(net({ ...tea, unitPrice: 333 }), 899);
  assert.equal(net({ ...tea, discountPercent: 100 }), 0);
});

test('R1: rounds a half up, on each line', () => {
  // In floating point, 45 * (1 - 0.3) is just under 31.5.
  const line = { ...tea, quantity: 1, unitPrice: 45, discountPercent: 30 };
  assert.equal(net(line, line), 64);
});

test('R2: taxes what is left', () => {
  assert.deepEqual(library.totals(invoiceOf([tea], { taxPercent: 20 })), {
    net: 1215,
    tax: 243,
    total: 1458,
  });
});

test('R3: refuses a discount that is no whole percentage', () => {
  for (const discountPercent of [-1, 101, 2.5, NaN, '10'])
    assert.throws(() => invoiceOf([{ ...tea, discountPercent }]), RangeError);
});

test('R4: prints a discount only where there is one', () => {
  const text = library.renderInvoice(
    invoiceOf([tea, { ...tea, product: 'Jam', discountPercent: 0 }]),
  );
  assert.match(text, /^3 x Tea \(10% off\) +12\.15 EUR$/m);
  assert.match(text, /^3 x Jam +13\.50 EUR$/m);
});

test('R5: discounts the file for the accountant', () => {
  assert.match(library.toCsv([invoiceOf([tea])]), /,12\.15,0\.00,12\.15$/m);
});

test('R5: discounts the sales figures', () => {
  assert.deepEqual(library.salesByProduct([invoiceOf([tea])], 'EUR'), [
    { product: 'Tea', quantity: 3, net: 1215 },
  ]);
});
