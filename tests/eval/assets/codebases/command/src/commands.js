import { budgetWarnings, setBudget } from './budgets.js';
import { csvRows } from './csv.js';
import { addEntry, entriesByDate } from './sheet.js';
import { formatDuration, parseDate, parseDuration, parseProject } from './values.js';

/** Each may change the sheet, and returns the lines to print. */
export const commands = {
  add(sheet, date, duration, project, note = '') {
    const { id } = addEntry(sheet, {
      date: parseDate(date),
      minutes: parseDuration(duration),
      project: parseProject(project),
      note,
    });
    return [`Added #${id}`, ...budgetWarnings(sheet, project)];
  },

  list: (sheet, only) =>
    entriesByDate(sheet)
      .filter(({ project }) => !only || project === only)
      .map(({ id, date, minutes, project, note }) =>
        `#${id} ${date} ${formatDuration(minutes)} ${project} ${note}`.trim(),
      ),

  report(sheet, month = '') {
    const sums = new Map();
    for (const { date, project, minutes } of entriesByDate(sheet)) {
      if (date.startsWith(month)) sums.set(project, (sums.get(project) ?? 0) + minutes);
    }
    return [...sums.keys()].sort().map((name) => `${name} ${formatDuration(sums.get(name))}`);
  },

  budget(sheet, project, duration) {
    setBudget(sheet, parseProject(project), parseDuration(duration));
    return budgetWarnings(sheet, project);
  },

  export: (sheet) => csvRows(entriesByDate(sheet)),
};
