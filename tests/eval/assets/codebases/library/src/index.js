export { toCsv } from './accounts.js';
export { createInvoice, totals } from './invoice.js';
export { formatMoney, parseMoney } from './money.js';
export { renderInvoice } from './render.js';
export { salesByProduct } from './sales.js';
