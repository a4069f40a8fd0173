import { join } from 'node:path';
import { DEMO_IDEA, DEMO_LINE, type ProjectView } from '@bloom/contracts';
import { readEnvironment } from '@bloom/settings';
import { type Client, connect } from '../client/index.ts';
import { describeWhy } from '../history/describe-why.ts';
import { follow } from '../progress/index.ts';
import { CliError } from '../terminal/errors.ts';
import { print, tell, warn } from '../terminal/output.ts';
import { indent } from '../terminal/text.ts';
import { ownCommand } from './own-command.ts';

const OPENING = `This demo needs no key, because the model is scripted, and the engineer and the tester simulated.
All else is real: the services, the event log, the git branches, tests, merges and check runs.

The idea: ${DEMO_IDEA}
`;

function nextSteps(): string {
  const steps = [
    ...(ownCommand() === 'bloom' ? [] : ['npm link     # puts `bloom` on your PATH']),
    'bloom down   # a running Bloom would not see a new key',
    'bloom doctor',
    'bloom new "add CSV export" --repo path/to/your-repo',
  ];
  return `To build something of your own with a real model, set ANTHROPIC_API_KEY
or sign in to Claude Code (\`claude auth login\`). Then:
${indent(steps.join('\n'))}`;
}

export async function demo(): Promise<void> {
  const env = readEnvironment();
  tell(OPENING);
  const client = await connect(env);
  const project = await build(client);
  const repo = project.repos[0];
  const lines = ['', await sumUpReport(client, project), ''];
  if (repo && !env.BLOOM_URL) {
    lines.push(`Try the program: node ${join(repo.path, 'moon.js')}`, '');
    lines.push(
      `Its repo and the project stay in ${env.BLOOM_HOME}, with the rest of Bloom's data.`,
    );
  }
  lines.push(
    `\`bloom status ${project.id}\` and \`bloom events ${project.id}\` show what happened.`,
  );
  lines.push('', await traceALine(client, project), '', nextSteps());
  if (!env.BLOOM_URL) lines.push('', await howToLook(client, project));
  print(project, lines.join('\n'));
}

async function build(client: Client): Promise<ProjectView> {
  // Whatever the user's own defaults are: a manual merge, say, would only stall the show.
  const settings = {
    defaultAgent: 'simulator',
    tester: 'simulator',
    review: 'product-owner',
    merge: 'auto',
    maxReviewRounds: 3,
    autoApprove: true,
    runtime: 'builtin',
  } as const;
  const { id, warnings } = await client.call('startProject', {
    body: {
      message: DEMO_IDEA,
      name: 'demo',
      provider: 'fake',
      settings,
      repos: [{ name: 'moon' }],
    },
  });
  warnings.forEach(warn);
  const { outcome, project } = await follow(client, id, 0);
  if (outcome === 'done') return project;
  await client.call('pause', { id });
  const why = outcome === 'stopped' ? 'It was interrupted.' : (project.waitingFor ?? '');
  throw new CliError(`The demo did not finish, and its project (${id}) is paused. ${why}`);
}

/** The report in short, since the watch has just shown it whole, and what to make of it. */
async function sumUpReport(client: Client, { id }: ProjectView): Promise<string> {
  const { title, headline, requirements } = await client.call('getReport', { id });
  const lines = requirements.flatMap(({ id, status, text, note }) => [
    `${id} ${status}: ${text}`,
    ...(note ? [`   ${note}`] : []),
  ]);
  const bloom = ownCommand();
  return `${title}: ${headline} (scripted demo)
${indent(lines.join('\n'))}

The script plants a fault that the tests and the review miss: a waning moon lit from the wrong side.
Each status above comes from Bloom's own runs of the tester's checks. See the evidence:
  ${bloom} report ${id}
  ${bloom} check show R2 --project ${id}`;
}

async function traceALine(client: Client, { id }: ProjectView): Promise<string> {
  const view = await client.call('why', { query: { project: id, ...DEMO_LINE } });
  const command = `bloom why ${DEMO_LINE.path}:${DEMO_LINE.line} --project ${id}`;
  return `Any line can be traced to its reasons:\n  $ ${command}\n\n${indent(describeWhy(view))}`;
}

/** Bloom stays up, so that the project can be looked at. */
async function howToLook(client: Client, { id }: ProjectView): Promise<string> {
  const body = { next: `/p/${id}/details` };
  const { url } = await client.call('createSignInLink', { body });
  const bloom = ownCommand();
  return `Bloom is still running. See the project in its dashboard:
  ${url}
That link signs you in once; \`${bloom} open\` makes another. To stop Bloom:
  ${bloom} down`;
}
