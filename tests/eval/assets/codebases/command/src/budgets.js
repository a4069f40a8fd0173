import { formatDuration } from './values.js';

export function setBudget(sheet, name, limit) {
  sheet.budgets = [...sheet.budgets.filter((budget) => budget.name !== name), { name, limit }];
}

/** A line of warning, or none. */
export function budgetWarnings(sheet, name) {
  const budget = sheet.budgets.find((each) => each.name === name);
  let used = 0;
  for (const entry of sheet.entries) if (entry.project === name) used += entry.minutes;
  if (!budget || used <= budget.limit) return [];
  return [`${name} is ${formatDuration(used - budget.limit)} over budget`];
}
