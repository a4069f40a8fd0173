import { join } from 'node:path';
import { DEMO_IDEA, type ProjectView } from '@bloom/contracts';
import { git } from '@bloom/git';
import { type Environment, readEnvironment } from '@bloom/settings';
import { localClient } from '../client/connect.ts';
import { type Client, connectIfRunning } from '../client/index.ts';
import { follow } from '../progress/index.ts';
import { CliError } from '../terminal/errors.ts';
import { print, tell, warn } from '../terminal/output.ts';
import { indent } from '../terminal/text.ts';
import { startOnDemand } from './background.ts';
import { stopBloom } from './down.ts';

const OPENING = `This demo needs no key, because the model is scripted and the engineer simulated.
All else is real: the services, the event log, the git branches, the tests and the merges.

The idea: ${DEMO_IDEA}
`;

const NEXT = `To build something of your own with a real model, sign in to Claude Code
(\`claude auth login\`) or set ANTHROPIC_API_KEY. Then:
  bloom doctor
  bloom new "add CSV export" --repo ./your-repo`;

export async function demo(): Promise<void> {
  const env = readEnvironment();
  tell(OPENING);
  const project = await withBloom(env, build);
  const repo = project.repos[0];
  const lines = [''];
  if (repo && !env.BLOOM_URL) {
    const history = await git(repo.path, ['log', '--first-parent', '--reverse', '--format=%h %s']);
    lines.push(`The demo's program is in ${repo.path}:`, indent(history), '');
    lines.push(`Try it: node ${join(repo.path, 'moon.js')}`, '');
    lines.push(
      `That repo and the project stay in ${env.BLOOM_HOME}, with the rest of Bloom's data.`,
    );
  }
  lines.push(
    `\`bloom status ${project.id}\` and \`bloom events ${project.id}\` show what happened.`,
  );
  print(project, [...lines, '', NEXT].join('\n'));
}

async function build(client: Client): Promise<ProjectView> {
  // Whatever the user's own defaults are: a manual merge, say, would only stall the show.
  const settings = {
    defaultAgent: 'simulator',
    review: 'product-owner',
    merge: 'auto',
    maxReviewRounds: 3,
    autoApprove: true,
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

/** Leaves Bloom as it was found, unless someone has begun to use the one that the demo started. */
async function withBloom<T>(env: Environment, use: (client: Client) => Promise<T>): Promise<T> {
  const running = connectIfRunning(env);
  if (running) return use(running);

  tell('Starting Bloom for the demo.');
  const since = new Date().toISOString();
  const server = await startOnDemand(env);
  const client = localClient(env.BLOOM_HOME, server);
  try {
    return await use(client);
  } finally {
    const projects = await client.all('listProjects', { patienceMs: 0 }).catch(() => []);
    const shared = !server.started || projects.filter((p) => p.createdAt >= since).length > 1;
    if (!shared) await stopBloom(env.BLOOM_HOME);
    tell(shared ? 'Bloom is in use, and stays up; `bloom down` stops it.' : 'Bloom has stopped.');
  }
}
