import { checkCurrency } from './money.js';

function createLine({ product, quantity, unitPrice }) {
  if (!product) throw new RangeError('A line needs a product');
  if (!Number.isInteger(quantity) || quantity < 1)
    throw new RangeError(`Bad quantity of ${product}`);
  if (!Number.isInteger(unitPrice) || unitPrice < 0)
    throw new RangeError(`Bad price of ${product}`);
  return Object.freeze({ product, quantity, unitPrice });
}

export function createInvoice({ number, customer, currency, dueOn, taxPercent = 0, lines }) {
  checkCurrency(currency);
  if (!/^\d{4}-\d\d-\d\d$/.test(dueOn)) throw new RangeError('dueOn must be YYYY-MM-DD');
  if (!lines?.length) throw new RangeError('An invoice needs a line');
  return Object.freeze({
    number,
    customer,
    currency,
    dueOn,
    taxPercent,
    lines: lines.map(createLine),
  });
}

export const lineAmount = (line) => line.quantity * line.unitPrice;

/** Tax is worked out once, on the sum of the lines. */
export function totals({ lines, taxPercent }) {
  const net = lines.reduce((sum, line) => sum + lineAmount(line), 0);
  const tax = Math.round((net * taxPercent) / 100);
  return { net, tax, total: net + tax };
}
