import assert from 'node:assert/strict';
import { test } from 'node:test';
import { invoiceOf, library } from '../../drivers/library.js';

const { formatMoney, parseMoney } = library;
const teaIn = (currency) =>
  invoiceOf([{ product: 'Tea', quantity: 1, unitPrice: 1234500 }], { currency });

test('R1: totals an invoice in either currency', () => {
  for (const currency of ['JPY', 'KWD'])
    assert.equal(library.totals(teaIn(currency)).total, 1234500);
});

test('R2: writes yen with no decimals', () => {
  assert.equal(formatMoney(1234, 'JPY'), '1,234 JPY');
  assert.equal(formatMoney(0, 'JPY'), '0 JPY');
});

test('R2: writes dinars with three', () => {
  assert.equal(formatMoney(-5, 'KWD'), '-0.005 KWD');
  assert.equal(formatMoney(1234500, 'KWD'), '1,234.500 KWD');
});

test('R3: reads both exactly', () => {
  const texts = ['1,234 JPY', '1.005 KWD', '-2.5 KWD', '3 KWD'];
  assert.deepEqual(
    texts.map((text) => parseMoney(text).amount),
    [1234, 1005, -2500, 3000],
  );
});

test('R3: takes as many decimals as the currency has, and no more', () => {
  assert.equal(parseMoney('1.234 KWD').amount, 1234);
  for (const text of ['1.5 JPY', '1.2345 KWD', '1.234 EUR'])
    assert.throws(() => parseMoney(text), RangeError);
});

test('R4: prints an invoice in yen', () => {
  assert.match(library.renderInvoice(teaIn('JPY')), /^Total +1,234,500 JPY$/m);
});

test('R4: gives the accountant the decimals of each currency', () => {
  assert.deepEqual(library.toCsv(['JPY', 'KWD', 'EUR'].map(teaIn)).split('\n').slice(1, 4), [
    'A-1,Acme,JPY,1234500,0,1234500',
    'A-1,Acme,KWD,1234.500,0.000,1234.500',
    'A-1,Acme,EUR,12345.00,0.00,12345.00',
  ]);
});
