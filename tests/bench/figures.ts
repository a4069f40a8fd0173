export const median = (values: number[]) => percentile(values, 50);

export const percentile = (values: number[], rank: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil((values.length * rank) / 100) - 1];

export const times = (count: number) => Array.from({ length: count }, (_, at) => at);

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Runs each contender once a round, so that a busy moment falls on all alike. Gives their medians. */
export async function interleaved({ rounds, tell }, contenders) {
  const names = Object.keys(contenders);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (const round of times(rounds)) {
    for (const name of names) {
      const result = await contenders[name](round);
      tell(
        `  round ${round + 1}, ${name}: ${JSON.stringify(result, (_, n) => (typeof n === 'number' ? +n.toPrecision(4) : n))}`,
      );
      results[name].push(result);
    }
  }
  const middle = (all) =>
    typeof all[0] === 'number'
      ? median(all)
      : Object.fromEntries(
          Object.keys(all[0]).map((key) => [key, median(all.map((one) => one[key]))]),
        );
  return Object.fromEntries(names.map((name) => [name, middle(results[name])]));
}

export const show = (value: number, unit: string) =>
  `${Number(value.toPrecision(3)).toLocaleString('en')} ${unit}`;

/** A figure beside its baseline, and the bound on their ratio: `least` or `most`. */
export function compared(
  work: string,
  { unit, bloom, baseline, against, least = 0, most = Infinity },
) {
  const ratio = bloom / baseline;
  return {
    work,
    bloom: show(bloom, unit),
    baseline: `${against}: ${show(baseline, unit)}`,
    ratio: `${ratio.toFixed(2)}×`,
    ...((least > 0 || most < Infinity) && {
      target: least ? `≥ ${least}×` : `≤ ${most}×`,
      holds: ratio >= least && ratio <= most,
    }),
  };
}

/** A count and its bound. */
export const atMost = (work: string, count: number, most: number, unit: string) => ({
  work,
  bloom: show(count, unit),
  target: `≤ ${most}`,
  holds: count <= most,
});

/** Makes the rows for `large`, whose figures may each be 1.3 times those at a tenth of the size. */
export const scaledFrom =
  (against: string, { small, large }) =>
  (work: string, unit: string, figure: string) =>
    compared(work, { unit, bloom: large[figure], against, baseline: small[figure], most: 1.3 });

export function table(rows): string {
  const verdict = (holds) => (holds === undefined ? '' : holds ? 'yes' : '**no**');
  const cells = rows.map(({ work, bloom, baseline = '', ratio = '', target = '', holds }) => [
    work,
    bloom,
    baseline,
    ratio,
    target,
    verdict(holds),
  ]);
  const head = ['Work', 'Bloom', 'Baseline', 'Ratio', 'Target', 'Holds'];
  return [head, head.map(() => '---'), ...cells].map((row) => `| ${row.join(' | ')} |`).join('\n');
}
