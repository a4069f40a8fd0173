import type { CostView, ProjectView } from '@bloom/contracts';
import { connect, findProject, orAllThatFit } from '../client/index.ts';
import { dollars, print, table, tell } from '../terminal/index.ts';
import { projectLabel } from './describe.ts';

type Spend = CostView['total'];

export const grouped = (count: number) => count.toLocaleString('en-US');

export async function cost(name: string | undefined): Promise<void> {
  const client = await connect();
  const found = await orAllThatFit(name, findProject(client, { project: name }));
  const costOf = async (project: ProjectView) => {
    const view = await client.call('getCost', { id: project.id });
    return { name: projectLabel(project), view: { ...view, spentUsd: view.total.usd } };
  };
  if (!Array.isArray(found)) {
    const { name, view } = await costOf(found);
    return print(view, () => describeCost(name, view));
  }
  const all = await Promise.all(found.map(costOf));
  print(
    all.map(({ view }) => view),
    () => describeCosts(all),
  );
  tell('`bloom cost <project>` shows one by task and by model.');
}

const COLUMNS = ['CALLS', 'INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'COST'];

function describeCosts(all: { name: string; view: CostView }[]): string {
  const sum = (part: (spend: Spend) => number) =>
    all.reduce((total, { view }) => total + part(view.total), 0);
  const total: Spend = {
    calls: sum(({ calls }) => calls),
    usd: sum(({ usd }) => usd),
    unpricedTokens: sum(({ unpricedTokens }) => unpricedTokens),
    tokens: {
      input: sum(({ tokens }) => tokens.input),
      output: sum(({ tokens }) => tokens.output),
      cacheRead: sum(({ tokens }) => tokens.cacheRead),
      cacheWrite: sum(({ tokens }) => tokens.cacheWrite),
    },
  };
  return table([
    ['PROJECT', ...COLUMNS],
    ...all.map(({ name, view }) => row(name, view.total)),
    row('(in all)', total),
  ]);
}

function priceOf({ usd, unpricedTokens }: Spend): string {
  if (unpricedTokens === 0) return dollars(usd);
  return usd > 0 ? `${dollars(usd)} + unknown` : 'unknown';
}

function row(label: string, spend: Spend) {
  const { input, output, cacheRead, cacheWrite } = spend.tokens;
  const counts = [spend.calls, input, output, cacheRead, cacheWrite].map(grouped);
  return [label, ...counts, priceOf(spend)];
}

export function describeCost(name: string, view: CostView): string {
  const { total, budgetUsd, budgetTokens } = view;
  const headline = `${name}: spent ${priceOf(total)}, of a budget of ${dollars(budgetUsd)}.`;
  if (total.calls === 0) return `${headline} No model call is recorded.`;
  const rows = table([
    ['TASK', ...COLUMNS],
    ...view.byTask.map((spend) => row(spend.task ?? '(Product Owner)', spend)),
    [],
    ['MODEL', ...COLUMNS],
    ...view.byModel.map((spend) => row(spend.model, spend)),
  ]);
  const unpriced =
    `${grouped(total.unpricedTokens)} tokens have no known price, and count towards a cap of ` +
    `${grouped(budgetTokens)} instead. Set prices in bloom.config.yaml.`;
  return [headline, rows, ...(total.unpricedTokens > 0 ? [unpriced] : [])].join('\n\n');
}
