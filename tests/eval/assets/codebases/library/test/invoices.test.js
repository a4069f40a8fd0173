import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as invoices from '../src/index.js';

const details = { number: 'A-1', customer: 'Acme, Inc.', currency: 'EUR', dueOn: '2026-03-31' };
const tea = { product: 'Tea', quantity: 3, unitPrice: 450 };
const invoice = invoices.createInvoice({ ...details, taxPercent: 20, lines: [tea] });

test('adds tax to the lines', () => {
  assert.deepEqual(invoices.totals(invoice), { net: 1350, tax: 270, total: 1620 });
});

test('refuses half an item', () => {
  assert.throws(
    () => invoices.createInvoice({ ...details, lines: [{ ...tea, quantity: 0.5 }] }),
    RangeError,
  );
});

test('writes and reads money', () => {
  assert.equal(invoices.formatMoney(-123405, 'USD'), '-1,234.05 USD');
  assert.deepEqual(invoices.parseMoney('1,234.5 GBP'), { amount: 123450, currency: 'GBP' });
});

test('prints an invoice', () => {
  assert.match(invoices.renderInvoice(invoice), /3 x Tea +13\.50 EUR[^]*Total +16\.20 EUR/);
});

test('writes the file for the accountant', () => {
  assert.equal(invoices.toCsv([invoice]).split('\n')[1], 'A-1,"Acme, Inc.",EUR,13.50,2.70,16.20');
});

test('sums the sales of a product', () => {
  assert.deepEqual(invoices.salesByProduct([invoice, invoice], 'EUR'), [
    { product: 'Tea', quantity: 6, net: 2700 },
  ]);
});
