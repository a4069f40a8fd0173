import { totals } from './invoice.js';

const cell = (text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

/** One row for each invoice. The accountant's program wants bare numbers, with no commas. */
export function toCsv(invoices) {
  const rows = invoices.map((invoice) => {
    const { net, tax, total } = totals(invoice);
    const figures = [net, tax, total].map((amount) => (amount / 100).toFixed(2));
    return [invoice.number, invoice.customer, invoice.currency, ...figures].map(cell).join(',');
  });
  return ['number,customer,currency,net,tax,total', ...rows, ''].join('\n');
}
