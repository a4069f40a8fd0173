import type { DecisionView, GraphView, ProjectView } from '@bloom/contracts';
import { type Client, connect, findProject } from '../client/index.ts';
import { tellIfSimulated } from '../projects/describe.ts';
import { CliError, clip, oneLine, print, table, tell, UsageError } from '../terminal/index.ts';
import { nameOf } from './chain.ts';
import { sections } from './layout.ts';
import { fitted, mermaid, MOST_EDGES } from './mermaid.ts';

interface Options {
  graph?: boolean;
  show?: string;
  accept?: string;
  deprecate?: string;
}

export async function decisions(name: string | undefined, options: Options): Promise<void> {
  const client = await connect();
  const project = await findProject(client, { project: name });
  const { id } = project;
  tellIfSimulated(project);
  if (options.graph) return printGraph(await client.call('getGraph', { id }));

  const records = await client.all('listDecisions', { id });
  const { show, accept, deprecate } = options;
  if (accept !== undefined) return move(client, project, findRecord(records, accept), 'accepted');
  if (deprecate !== undefined)
    return move(client, project, findRecord(records, deprecate), 'deprecated');
  if (show !== undefined) {
    const record = findRecord(records, show);
    return print(record, () => describeRecord(record, records));
  }
  const { coverage, passedOver = [] } = await client.call('getGraph', { id });
  const list =
    records.length > 0 ? recordTable(records) : `${project.name} has no decision on record.`;
  print(records, () => (coverage.length > 0 ? `${list}\n\n${coverageTable(coverage)}` : list));
  for (const { repo, path, cause } of passedOver)
    tell(`${oneLine(path)}, in ${repo}, is passed over and binds nothing. ${cause}`);
}

function printGraph(graph: GraphView): void {
  print(graph, () => {
    const { leftOut, ...drawn } = fitted(graph);
    const kinds = leftOut.map((type) => `${type}s`).join(', ');
    if (kinds)
      tell(
        `Mermaid draws ${MOST_EDGES} edges at most, so this leaves out ${kinds}. --json has all.`,
      );
    return mermaid(drawn);
  });
}

function findRecord(records: DecisionView[], typed: string): DecisionView {
  const number = /^(?:adr[- ]?|#)?(\d+)$/i.exec(typed.trim())?.[1];
  const found = records.filter(
    ({ id, key, path }) =>
      key === typed || path === typed || (id !== null && Number(id) === Number(number)),
  );
  const [record, another] = found;
  if (!record) throw new CliError(`There is no decision ${typed}. \`bloom decisions\` lists them.`);
  if (!another) return record;
  const keys = found.map(({ key, title }) => `${key}  ${oneLine(title)}`);
  throw new UsageError(
    [`Several records are ${typed}. Say which, by its key:`, ...keys].join('\n  '),
  );
}

async function move(
  client: Client,
  { id }: ProjectView,
  record: DecisionView,
  to: 'accepted' | 'deprecated',
) {
  const { position } = await client.call('moveDecision', {
    id,
    decision: record.key,
    body: { to },
  });
  const name = oneLine(nameOf(record));
  print(
    { decision: record.id, key: record.key, to, position },
    record.status === to
      ? `${name} is ${to} already.`
      : `${name} is ${to} as soon as the change to ${record.path} has passed the merge queue.`,
  );
}

function statusOf({ status, supersededBy }: DecisionView, records: DecisionView[]): string {
  const next = records.find(({ key }) => key === supersededBy);
  return next ? `${status} by ${next.id ?? 'a new record'}` : status;
}

const affected = ({ affects }: DecisionView) =>
  [...affects.requirements, ...affects.paths].join(', ');

const recordTable = (records: DecisionView[]) =>
  table([
    ['DECISION', 'STATUS', 'DATE', 'TITLE', 'AFFECTS'],
    ...records.map((each) => [
      each.id ?? 'landing',
      statusOf(each, records),
      each.date || '-',
      each.title,
      affected(each) || '-',
    ]),
  ]);

function coverageTable(coverage: GraphView['coverage']): string {
  const rows = coverage.map(({ id, text, status, checks, planned, merged }) => [
    id,
    status,
    clip(checks.map(({ name }) => name).join(', '), 30) || '-',
    planned.length === 0 ? 'no task' : `${merged.length} of ${planned.length} merged`,
    clip(oneLine(text), 60),
  ]);
  return table([['REQUIREMENT', 'STATUS', 'CHECKS', 'TASKS', 'TEXT'], ...rows]);
}

function describeRecord(record: DecisionView, records: DecisionView[]): string {
  const { derivesFrom } = record;
  const prose = (text: string) => text.split(/\n\s*\n|\n(?=\s*[-*] )/);
  return `${oneLine(nameOf(record))}\n\n${sections([
    ['Status', [[statusOf(record, records), record.date].filter(Boolean).join('; ')]],
    ['Context', prose(record.context)],
    ['Decision', prose(record.decision)],
    ['Alternatives', prose(record.alternatives)],
    ['Consequences', prose(record.consequences)],
    ['Affects', [affected(record)]],
    ['Supersedes', [record.supersedes.join(', ')]],
    ['Comes from', [derivesFrom && `${derivesFrom.approval}, approved by ${derivesFrom.by}`]],
    ['Built on it', [record.builtOn.join(', ')]],
    ['File', [record.path]],
  ])}`;
}
