import { pathToFileURL } from 'node:url';

export const library = await import(pathToFileURL('src/index.js'));

export const invoiceOf = (lines, details = {}) =>
  library.createInvoice({
    number: 'A-1',
    customer: 'Acme',
    currency: 'EUR',
    dueOn: '2026-03-15',
    lines,
    ...details,
  });
