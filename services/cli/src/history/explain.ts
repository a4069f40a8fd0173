import { type ExplanationView, Text } from '@bloom/contracts';
import { repoLocation } from '@bloom/git';
import { loadConfig, readEnvironment } from '@bloom/settings';
import { type Client, connect, findProject } from '../client/index.ts';
import { progressLine } from '../progress/steps.ts';
import { chooseRepo } from '../running/repo-option.ts';
import { counted, dollars, EXIT, print, tell, UsageError, warn } from '../terminal/index.ts';

interface Options {
  repo?: string;
  project?: string;
}

export async function explain(typed: string, options: Options): Promise<void> {
  const { data: question, error } = Text.safeParse(typed);
  if (error) throw new UsageError(`The question will not do. ${error.issues[0]?.message}.`);
  const { client, known, about } = await (options.project === undefined
    ? onMachine(options.repo)
    : ofProject(options));
  const { warnings, ...begun } = await client.call('explain', { body: { ...about, question } });
  new Set([...known, ...warnings]).forEach(warn);

  const ended = await followToEnd(client, begun);
  print(ended, describeAnswer(ended));
  if (ended.status !== 'answered') {
    tell(ended.problem ? `There is no answer. ${ended.problem}` : 'It was stopped.');
    process.exitCode = EXIT.failed;
  }
  tell(describeCost(ended));
}

async function onMachine(given: string | undefined) {
  const where = { name: '', cwd: process.cwd(), env: readEnvironment() };
  const { setUp, repo, warnings } = await chooseRepo({ repo: given ?? (await repoHere()) }, where);
  return { client: await connect(where.env), known: warnings, about: { ...setUp, repo } };
}

/** The repo that holds this folder, or else the only one of its root. */
async function repoHere(): Promise<string> {
  const cwd = process.cwd();
  if (await repoLocation(cwd)) return cwd;
  const { repos } = loadConfig({ cwd, env: readEnvironment() });
  if (repos.length === 1 && repos[0]) return repos[0].name;
  const names =
    repos.length > 0 ? ` This root has ${repos.map(({ name }) => name).join(', ')}.` : '';
  throw new UsageError(`Run this in a repo, or name one with --repo.${names}`);
}

async function ofProject({ project, repo: name }: Options) {
  const client = await connect();
  const { id } = await findProject(client, { project });
  return { client, known: [], about: { project: id, repo: name ? { name } : undefined } };
}

/** Shows each step. Ctrl-C stops the model at once, and what it cost is still told. */
async function followToEnd(client: Client, begun: ExplanationView): Promise<ExplanationView> {
  const explanation = begun.id;
  const interrupted = new AbortController();
  const { signal } = interrupted;
  const interrupt = () => interrupted.abort();
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const steps: ExplanationView['steps'] = [];
  try {
    for (let view = begun; ;) {
      steps.push(...view.steps);
      view.steps.flatMap((step) => progressLine(step) ?? []).forEach(tell);
      if (view.status !== 'reading') return { ...view, steps };
      const query = { seen: steps.length };
      view = await client.call('getExplanation', { explanation, query, signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    return await client.call('stopExplanation', { explanation });
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

function describeAnswer({ answer, sources, repo, branch, commit }: ExplanationView): string {
  if (answer === null) return '';
  const places = sources.map(
    ({ path, from, to }) => `  ${path}:${from}${to > from ? `-${to}` : ''}`,
  );
  const origin = `From ${repo}, ${branch} at ${commit.slice(0, 10)}${places.length > 0 ? ':' : '.'}`;
  return [answer.trim(), '', origin, ...places].join('\n');
}

function describeCost({ cost, model, simulated }: ExplanationView): string {
  if (simulated.length > 0) return 'Simulated: the fake model reads nothing, and costs nothing.';
  const calls = `${counted(cost.calls, 'call')} to ${model.model}`;
  return cost.unpricedTokens > 0
    ? `It took ${calls}, and ${counted(cost.unpricedTokens, 'token')} of unknown price.`
    : `It cost ${dollars(cost.usd)}, in ${calls}.`;
}
