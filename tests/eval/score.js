/** Without the markup, spacing and case that copying may change. */
const wordsOf = (text) =>
  ` ${text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(' ')} `;

/**
 * Holds Bloom's claims of `proven` against the hidden tests. A claim is tied to each of the idea's
 * numbered requirements whose words it holds, whatever id the model gave it. One failed test of
 * such a requirement refutes it. A claim that is tied to none cannot be checked.
 */
export function judgeClaims(reported, requirements, tests) {
  const claims = reported
    .filter(({ status }) => status === 'proven')
    .map(({ id, text }) => ({
      id,
      labels: requirements
        .filter((each) => wordsOf(text).includes(wordsOf(each.text)))
        .map(({ label }) => label),
    }));
  const hasFailed = (label) => tests.some((test) => test.label === label && !test.passed);
  const idsWhere = (holds) => claims.filter(({ labels }) => holds(labels)).map(({ id }) => id);
  return {
    proven: claims.map(({ id }) => id),
    refuted: idsWhere((labels) => labels.some(hasFailed)),
    unchecked: idsWhere((labels) => labels.length === 0),
  };
}

export const passedOf = (tests) =>
  `${tests.filter(({ passed }) => passed).length} of ${tests.length}`;

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

function refutedOf(runs) {
  const claims = runs.flatMap((run) => run.claims ?? []);
  if (claims.length === 0) return '-';
  const count = (kind) => sum(claims.map((each) => each[kind].length));
  const unchecked = count('unchecked') > 0 ? `, ${count('unchecked')} unchecked` : '';
  return `${count('refuted')} of ${count('proven')}${unchecked}`;
}

const figuresOf = (runs) => [
  passedOf(runs.flatMap(({ tests }) => tests)),
  refutedOf(runs),
  runs.some(({ usd }) => usd === null)
    ? 'unknown'
    : `$${sum(runs.map(({ usd }) => usd)).toFixed(2)}`,
  `${(sum(runs.map(({ seconds }) => seconds)) / 60).toFixed(1)} min`,
];

/** A row for each run, and then one for all the runs of each contestant. */
export function tableOf(runs) {
  const totals = [...new Set(runs.map(({ contestant }) => contestant))].map((name) => {
    const own = runs.filter(({ contestant }) => contestant === name);
    const done = own.filter(({ ended }) => ended === 'done');
    return ['all', name, ...figuresOf(own), `${done.length} of ${own.length} done`];
  });
  const rows = [
    ['Case', 'Built by', 'Hidden tests passed', 'Proven claims refuted', 'Cost', 'Time', 'Ended'],
    ...runs.map((run) => [run.case, run.contestant, ...figuresOf([run]), run.ended]),
    ...totals,
  ];
  const width = (column) => Math.max(...rows.map((row) => row[column].length));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
