import {
  type ExplanationView,
  type HostInput,
  hostOfExplanation,
  type Repo,
  type Routes,
} from '@bloom/contracts';
import { repoOf } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import type { z } from 'zod';
import { type Call, queryOf } from './accounts/call.ts';
import { checkRole } from './guard.ts';
import { askAt, hostOfRepo, projectNow } from './panes/sites.ts';
import { resolveSettings } from './settings/resolve.ts';
import { refusePastedSecrets } from './writes/pasted-secrets.ts';
import { accountOf, type Write } from './writes/write.ts';

type Asking = Write<z.infer<Routes['explain']['body']>>;
type Subject = Pick<HostInput<'Explain'>, 'repo' | 'settings'> & { warnings: string[] };

const NOT_HERE =
  "Bloom clones nothing for a question. Give the path of a clone on Bloom's machine, or name a project that has the repo, with --project.";

/** With the settings that a new project on it would get, and by the same rules on who may name it. */
async function onMachine(asking: Asking): Promise<Subject> {
  const { repo: asked, ...choices } = asking.body;
  if (asked?.path === undefined) throw new HttpProblem(422, NOT_HERE);
  const { settings, repos, found } = await resolveSettings(
    { ...asking, body: { ...choices, repos: [asked] } },
    { model: true, agents: [] },
    { inspect: true },
  );
  const [{ url, github, ...source } = asked] = repos;
  const [{ location, warnings = [] } = {}] = found;
  if (!location) throw new HttpProblem(422, NOT_HERE);
  return { repo: { ...source, ...location }, settings, warnings };
}

/** For its owner alone, since the project's key and credentials are used. */
async function ofProject(asking: Asking, id: string): Promise<Subject> {
  await checkRole(asking, asking.caller, id, 'owner');
  const { state } = await projectNow(asking.log, id);
  const repos = state.repos.flatMap(({ source }): Repo | [] => repoOf(state, source.name) ?? []);
  const wanted = asking.body.repo?.name;
  const [repo, another] = repos.filter(({ name }) => wanted === undefined || name === wanted);
  if (repo && !another) return { repo, settings: state.settings, warnings: [] };
  if (repos.length === 0) throw new HttpProblem(409, 'The project has no open repo.');
  const names = repos.map(({ name }) => name).join(', ');
  throw new HttpProblem(422, `Name one of the project's repos, with --repo: ${names}.`);
}

export async function explain(asking: Asking) {
  const { question, project } = asking.body;
  const account = accountOf(asking);
  const { warnings, ...subject } = await (project === undefined
    ? onMachine(asking)
    : ofProject(asking, project));
  await refusePastedSecrets(asking, { account, project }, { text: question });
  const host = hostOfRepo(subject.repo);
  const begun = await askAt(asking.log, host, 'Explain', {
    account,
    project,
    question,
    ...subject,
  });
  return { ...begun, warnings };
}

type Asker = Pick<Write<unknown>, 'log' | 'caller'>;

function hostOf(id: string): string {
  const host = hostOfExplanation(id);
  if (host) return host;
  throw new HttpProblem(404, `There is no explanation ${JSON.stringify(id)}.`);
}

export const readExplanation = (asker: Asker, id: string, seen: number): Promise<ExplanationView> =>
  askAt(asker.log, hostOf(id), 'ReadExplanation', { account: accountOf(asker), id, seen });

export const stopExplanation = (asker: Asker, id: string): Promise<ExplanationView> =>
  askAt(asker.log, hostOf(id), 'StopExplanation', { account: accountOf(asker), id });

export const explanationHandlers = {
  explain,
  getExplanation: (call: Call) =>
    readExplanation(call, call.params.explanation, queryOf<'getExplanation'>(call).seen),
  stopExplanation: (call: Call) => stopExplanation(call, call.params.explanation),
};
