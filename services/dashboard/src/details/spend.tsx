import { ChartLine } from 'lucide-react';
import { useCost } from '../api/reads.ts';
import type { Cost } from '../api/resources.ts';
import { Card } from '../controls/card.tsx';
import { Empty, Loaded } from '../controls/states.tsx';
import { amount, count, dateTime, money } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { TaskLink } from '../tasks/task-link.tsx';

const MINUTE = 60_000;
const COSTLIEST = 4;

/** The running total. Far under its budget, it keeps a scale of its own so that it can be read. */
function Plot({ cost: { overTime, total, budgetUsd } }: { cost: Cost }) {
  const start = Date.parse(overTime[0]?.time ?? '');
  const end = Date.parse(overTime.at(-1)?.time ?? '') + MINUTE;
  const budgetInView = total.usd * 20 >= budgetUsd || total.usd === 0;
  const top = (budgetInView ? Math.max(budgetUsd, total.usd) : total.usd * 1.2) || 1;
  const y = (usd: number) => 100 - (usd / top) * 100;
  const x = (time: number) => ((time - start) / (end - start)) * 100;

  const points = ['0,100'];
  let sum = 0;
  for (const { time, usd } of overTime) {
    points.push(`${x(Date.parse(time))},${y(sum)}`);
    sum += usd;
    points.push(`${x(Date.parse(time) + MINUTE)},${y(sum)}`);
  }
  const summary = `${money(total.usd)} spent of a budget of ${money(budgetUsd)}`;
  return (
    <figure className="plot">
      <small className="row spread">
        <span>{top === budgetUsd ? 'Running total' : money(top)}</span>
        <span className="row">
          {budgetInView && <span className="key-line dashed" />}
          Budget {money(budgetUsd)}
          {!budgetInView && ', far above'}
        </span>
      </small>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={summary}>
        <polygon points={`${points.join(' ')} 100,100`} />
        <polyline points={points.join(' ')} />
        {budgetInView && <line x2={100} y1={y(budgetUsd)} y2={y(budgetUsd)} />}
      </svg>
      <small className="row spread">
        <span>{dateTime(start)}</span>
        <span>{dateTime(end)}</span>
      </small>
    </figure>
  );
}

/** The ledger's name for the tester, which has no task. */
const TESTER = '@tester';

function Spender({ task }: { task: string | null }) {
  if (task === null) return 'Product Owner';
  return task === TESTER ? 'Tester' : <TaskLink task={task} />;
}

function Breakdown({ cost }: { cost: Cost }) {
  const tasks = cost.byTask.filter(({ usd }) => usd > 0).sort((a, b) => b.usd - a.usd);
  return (
    <div className="stack tight">
      {cost.byModel.map(({ model, calls, usd, unpricedTokens }) => (
        <span key={model} className="row spread">
          <span className="clip">
            {model} <small>{count(calls, 'call')}</small>
          </span>
          {unpricedTokens > 0 ? `${amount(unpricedTokens)} tokens, price unknown` : money(usd)}
        </span>
      ))}
      {tasks.slice(0, COSTLIEST).map(({ task, usd }) => (
        <small key={task} className="row spread">
          <Spender task={task} /> <span>{money(usd)}</span>
        </small>
      ))}
    </div>
  );
}

export function Spend() {
  return (
    <Card title="Spend">
      <Loaded query={useCost(useCurrentProject().id)}>
        {(cost) =>
          cost.overTime.length === 0 ? (
            <Empty icon={ChartLine} title="Nothing has been spent" />
          ) : (
            <>
              <Plot cost={cost} />
              <Breakdown cost={cost} />
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
