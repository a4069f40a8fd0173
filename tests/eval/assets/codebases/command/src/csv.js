export const COLUMNS = ['date', 'minutes', 'project', 'note'];

const cell = (text) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

export const csvRows = (entries) => [
  COLUMNS.join(','),
  ...entries.map((entry) => COLUMNS.map((column) => cell(String(entry[column]))).join(',')),
];
