import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

export function loadSheet(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : { entries: [], budgets: [] };
}

/** By a rename, so that a crash leaves the old sheet whole. */
export function saveSheet(file, sheet) {
  writeFileSync(`${file}.new`, JSON.stringify(sheet, null, 2));
  renameSync(`${file}.new`, file);
}

export function addEntry(sheet, fields) {
  const entry = { id: sheet.entries.length + 1, ...fields };
  sheet.entries.push(entry);
  return entry;
}

export const entriesByDate = (sheet) =>
  sheet.entries.toSorted((a, b) => a.date.localeCompare(b.date) || a.id - b.id);
