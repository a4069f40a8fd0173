import type { CostView } from '@bloom/contracts';
import { connect, findProject } from '../client/index.ts';
import { dollars, print, table } from '../terminal/index.ts';
import { projectLabel } from './describe.ts';

type Spend = CostView['total'];

export const grouped = (count: number) => count.toLocaleString('en-US');

export async function cost(name: string | undefined): Promise<void> {
  const client = await connect();
  const project = await findProject(client, { project: name });
  const view = await client.call('getCost', { id: project.id });
  print({ ...view, spentUsd: view.total.usd }, () => describeCost(projectLabel(project), view));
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
  const columns = ['CALLS', 'INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'COST'];
  const rows = table([
    ['TASK', ...columns],
    ...view.byTask.map((spend) => row(spend.task ?? '(Product Owner)', spend)),
    [],
    ['MODEL', ...columns],
    ...view.byModel.map((spend) => row(spend.model, spend)),
  ]);
  const unpriced =
    `${grouped(total.unpricedTokens)} tokens have no known price, and count towards a cap of ` +
    `${grouped(budgetTokens)} instead. Set prices in bloom.config.yaml.`;
  return [headline, rows, ...(total.unpricedTokens > 0 ? [unpriced] : [])].join('\n\n');
}
