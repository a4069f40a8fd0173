import { nameFor, type ProjectSettings, type ProjectView, slug } from '@bloom/contracts';
import { readEnvironment } from '@bloom/settings';
import { connect } from '../client/index.ts';
import { simulationNote } from '../progress/board.ts';
import { exitCodeFor, follow, type Watched } from '../progress/index.ts';
import { projectStanding } from '../projects/describe.ts';
import { UsageError } from '../terminal/errors.ts';
import { isJson, print, tell, warn } from '../terminal/output.ts';
import { atTerminal } from '../terminal/prompts.ts';
import { withConsent } from './consent.ts';
import { readIdea } from './idea.ts';
import { chooseRepo, type RepoOptions } from './repo-option.ts';

interface NewOptions extends RepoOptions {
  from?: string;
  quick?: boolean;
  deliver?: ProjectSettings['deliver'];
  name?: string;
  graph?: string;
  yes?: boolean;
  wait?: boolean;
}

export async function newProject(typed: string | undefined, options: NewOptions): Promise<void> {
  const { name, quick, deliver, yes, wait } = options;
  if (quick && deliver === 'feature') {
    throw new UsageError(
      'A small fix is one task, so it cannot be delivered as a feature. Leave out --quick or --deliver.',
    );
  }
  const cwd = process.cwd();
  const idea = await readIdea(typed, options.from, cwd);

  const env = readEnvironment();
  const title = idea.message ?? idea.document?.name ?? '';
  const where = { name: name === undefined ? nameFor(title) : slug(name), cwd, env };
  const { setUp, repo, warnings: ofConfig } = await chooseRepo(options, where);
  ofConfig.forEach(warn);
  const graph =
    options.graph === undefined
      ? undefined
      : (await import('./graph-option.ts')).readGraph(options.graph);
  const settings = { ...setUp.settings, ...(deliver && { deliver }), autoApprove: yes ?? false };

  const body = { ...setUp, ...idea, settings, name, quick, graph, repos: [repo] };

  const client = await connect(env);
  const { warnings, ...project } = await withConsent(client, yes, () =>
    client.call('startProject', { body }),
  );
  warnings.filter((warning) => !ofConfig.includes(warning)).forEach(warn);

  const started = `Started ${project.name} (${project.id}).`;
  if (!wait && (isJson() || !atTerminal())) {
    const lines = [started, simulationNote(project), howToFollow(project)];
    return print(project, lines.filter(Boolean).join('\n'));
  }

  tell(started);
  const watched = await follow(client, project.id, 0);
  print(watched.project, ending(watched));
  if (wait || watched.outcome !== 'stopped') process.exitCode = exitCodeFor(watched.outcome);
}

const howToFollow = ({ id }: ProjectView) =>
  `\`bloom chat ${id}\` talks to its Product Owner, and \`bloom status ${id} --wait\` follows it.`;

export function ending({ outcome, project }: Watched): string {
  const { name, id, repos, waitingFor, proofHeadline } = project;
  switch (outcome) {
    case 'done':
      if (project.status === 'reverted') return projectStanding(project);
      return [
        proofHeadline ? `${name} is done: ${proofHeadline}.` : `${name} is done.`,
        ...repos.map(({ path, github }) => `The work is in ${github?.url ?? path}.`),
        ...(proofHeadline ? [`\`bloom report ${id}\` gives the evidence.`] : []),
      ].join(' ');
    case 'needs_person':
      if (project.openQuestions === 0)
        return `${projectStanding(project)}\n${howToFollow(project)}`;
      return `${name} needs you. ${waitingFor ?? ''}\n${howToFollow(project)}`;
    case 'stopped':
      return `${name} goes on; \`bloom pause ${id}\` stops it.\n${howToFollow(project)}`;
  }
}
