import { connect, findProject } from '../client/index.ts';
import { dollars, print, table, UsageError } from '../terminal/index.ts';
import { grouped } from './cost.ts';
import { projectLabel } from './describe.ts';

interface BudgetOptions {
  daily?: string;
  tokens?: string;
}

export async function budget(name: string, usd: string | undefined, options: BudgetOptions) {
  const body = {
    budgetUsd: readAmount('The budget', usd),
    dailyBudgetUsd: readAmount('--daily', options.daily),
    budgetTokens: readAmount('--tokens', options.tokens, '5000000'),
  };
  if (!Number.isSafeInteger(body.budgetTokens ?? 0)) {
    throw new UsageError('--tokens takes a whole number, such as 5000000.');
  }
  const client = await connect();
  const project = await findProject(client, { project: name });
  const { id } = project;
  if (Object.values(body).some((amount) => amount !== undefined)) {
    await client.call('setBudget', { id, body });
  }

  const { budgetUsd, budgetTokens, total } = await client.call('getCost', { id });
  const { dailyBudgetUsd } = body;
  const { usd: spentUsd, unpricedTokens } = total;
  print(
    { project: id, budgetUsd, spentUsd, budgetTokens, unpricedTokens, dailyBudgetUsd },
    table([
      ['Project', projectLabel(project)],
      ['Budget', `${dollars(budgetUsd)}, of which ${dollars(spentUsd)} is spent`],
      ['Unpriced tokens', `${grouped(budgetTokens)}, of which ${grouped(unpricedTokens)} are used`],
      ...(dailyBudgetUsd === undefined ? [] : [["Today's budget", dollars(dailyBudgetUsd)]]),
    ]),
  );
}

/** No commas: `1,500` is more than a thousand to some people, and under two to others. */
function readAmount(
  what: string,
  typed: string | undefined,
  example = '80 or 12.5',
): number | undefined {
  if (typed === undefined) return undefined;
  const digits = /^\$?(\d{1,15}(?:\.\d+)?|\.\d+)$/.exec(typed.trim())?.[1];
  if (digits) return Number(digits);
  throw new UsageError(`${what} takes a number in digits, such as ${example}, not "${typed}".`);
}
