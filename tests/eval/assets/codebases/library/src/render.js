import { lineAmount, totals } from './invoice.js';
import { formatMoney } from './money.js';

/** The invoice as plain text, for the customer. */
export function renderInvoice(invoice) {
  const row = (label, amount) =>
    `${label.padEnd(36)} ${formatMoney(amount, invoice.currency).padStart(16)}`;
  const { net, tax, total } = totals(invoice);
  return [
    `Invoice ${invoice.number} for ${invoice.customer}, due ${invoice.dueOn}`,
    ...invoice.lines.map((line) => row(`${line.quantity} x ${line.product}`, lineAmount(line))),
    row('Net', net),
    row(`Tax at ${invoice.taxPercent}%`, tax),
    row('Total', total),
  ].join('\n');
}
