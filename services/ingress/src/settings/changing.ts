import { isOperator } from '@bloom/access';
import {
  type Configuration,
  type Grants,
  keyOf,
  mergeChoices,
  type Refusal,
  type RouteResponse,
  type Routes,
  type SettingChange,
  usualAgents,
} from '@bloom/contracts';
import {
  afterReading,
  changesBetween,
  describeChange,
  problemWithChange,
  withChanges,
} from '@bloom/domain';
import { FieldsProblem, HttpProblem, refusalProblem } from '@bloom/http';
import { readGrants, readSetting } from '@bloom/settings';
import type { z } from 'zod';
import { configureConnected } from '../github/connecting.ts';
import { read } from '../reads.ts';
import { submit } from '../writes/submit.ts';
import type { Write } from '../writes/write.ts';
import { boundFor, refuseOperatorsOwn } from './operators-own.ts';
import { askRunner, refuseUnready } from './readiness.ts';
import { filedFrom } from './resolve.ts';
import { asProblem, repoSources, serverSources } from './sources.ts';

type Body<N extends 'changeSettings' | 'setSetting'> = z.infer<Routes[N]['body']>;

function valid(result: Configuration | Refusal): Configuration {
  if ('code' in result) throw refusalProblem(result);
  return result;
}

/** A provider or an agent that the project turns to must be there. */
async function checkReady(
  write: Write<unknown>,
  { settings: old }: Configuration,
  next: Configuration,
) {
  const { model } = next.settings;
  const provider = model?.provider === old.model?.provider ? undefined : model?.provider;
  const agents = usualAgents(next.settings).filter((name) => !usualAgents(old).includes(name));
  if (!provider && agents.length === 0) return [];
  const ready = await askRunner(write, next.settings, { provider, agents });
  if (provider && !ready.provider)
    refuseUnready([ready.providerProblem ?? `${provider} is not set up.`]);
  return ready.problems;
}

/** Sends only what is named, so that a change to another key at the same moment holds too. */
async function change(
  write: Write<unknown>,
  now: Configuration,
  asked: SettingChange[],
  expected?: SettingChange[],
) {
  const { caller, env } = write;
  const server = serverSources(env).settings;
  const wanted = valid(withChanges(now, asked));
  const names = (key: string) => asked.some(({ path }) => path[0] === key);
  if (!isOperator(caller)) {
    const settings = Object.fromEntries(
      Object.entries(wanted.settings).filter(([key]) => names(key)),
    );
    // To unset `copy` is to choose files too.
    const setsCopy = (name: string) =>
      asked.some(({ path }) => keyOf(path) === `repos.${name}.copy`);
    const repos = wanted.repos.map(({ name, grants }) => ({
      name,
      grants,
      ...(setsCopy(name) && { copy: [] }),
    }));
    refuseOperatorsOwn({ settings, repos }, server);
  }
  const { settings, warnings } = boundFor(caller, wanted.settings, server);
  const changes = [...asked, ...changesBetween(wanted, { ...wanted, settings })];
  const lacking = await checkReady(write, now, wanted);
  const { position } = await submit(write, { type: 'ChangeSettings', data: { changes, expected } });
  return { position, warnings: [...warnings, ...lacking] };
}

async function outcome(write: Write<unknown>, before: Configuration, position: number) {
  const after = await read(write, 'getSettings', write.params, { after: position });
  const changed = changesBetween(before, after);
  const isNew = ({ path }: SettingChange) =>
    changed.some((each) => keyOf(each.path) === keyOf(path));
  // Where the files name no model, Bloom's own choice of one differs from nothing.
  const kept = changesBetween(after.filed, after).filter(
    (each) => !isNew(each) && (each.path[0] !== 'model' || after.filed.settings.model),
  );
  return { changed: changed.map(describeChange), kept: kept.map(describeChange) };
}

/** One change that a body asks for, with where the body has it and what is wrong with it. */
type Asked = SettingChange & { field: string; problems: string[] };

function askedOfRepo(
  { name, grants = {}, ...commands }: Body<'changeSettings'>['repos'][number],
  at: number,
): Asked[] {
  const place = (...keys: string[]) => ({
    path: ['repos', name, ...keys],
    field: ['repos', at, ...keys].join('.'),
  });
  return [
    // An emptied command is none, not one that passes everything.
    ...Object.entries(commands).map(([key, text]) => ({
      ...place(key),
      value: text.trim() || null,
      problems: [],
    })),
    ...Object.entries(grants).map(([kind, entries]) => {
      const { granted, problems } = readGrants(kind as keyof Grants, entries);
      return { ...place('grants', kind), value: granted, problems };
    }),
  ];
}

export async function changeSettings(
  write: Write<Body<'changeSettings'>>,
): Promise<RouteResponse<'changeSettings'>> {
  const { settings, repos, expected } = write.body;
  const asked = [
    ...Object.entries(settings).map(([key, value]): Asked => {
      const problem = problemWithChange({ path: [key], value });
      return { path: [key], value, field: `settings.${key}`, problems: problem ? [problem] : [] };
    }),
    ...repos.flatMap(askedOfRepo),
  ];
  const faults = asked.flatMap(({ field, problems }) =>
    problems.map((message) => ({ field, message })),
  );
  if (faults.length > 0) throw new FieldsProblem(422, faults);
  const changes = asked.map(({ path, value }) => ({ path, value }));
  return change(write, await read(write, 'getSettings', write.params), changes, expected);
}

export async function setSetting(
  write: Write<Body<'setSetting'>>,
): Promise<RouteResponse<'setSetting'>> {
  const now = await read(write, 'getSettings', write.params);
  const written = await change(write, now, [asProblem(() => readSetting(write.body, now))]);
  return { ...written, ...(await outcome(write, now, written.position)) };
}

export async function applySettings(
  write: Write<unknown>,
): Promise<RouteResponse<'applySettings'>> {
  const { caller, env, params } = write;
  const project = await read(write, 'getProject', params);
  if (project.planFile !== null) {
    const remedy = 'Run `bloom config apply` on the machine that has it.';
    throw new HttpProblem(
      409,
      `${project.name} takes its settings from its plan file's root. ${remedy}`,
    );
  }
  const now = await read(write, 'getSettings', params);
  const { root } = now.filed;
  const unreadable = new HttpProblem(
    409,
    `Bloom cannot read a bloom.config.yaml in ${root}. Change each setting with \`bloom config set\`.`,
  );
  if (root !== undefined && !isOperator(caller)) throw unreadable;
  const found = await Promise.all(now.repos.map((repo) => repoSources(write, repo, root)));
  if (root !== undefined && !found[0]?.choices) throw unreadable;

  const choices = mergeChoices(serverSources(env).file, found[0]?.choices);
  const { settings, repos } = filedFrom(choices, found, { provider: now.settings.model?.provider });
  // Files that name no model any more leave the project with the one that it has.
  settings.model ??= now.filed.settings.model;
  const next = valid(afterReading({ settings, repos }, { filed: now.filed, current: now }));
  const lacking = await checkReady(write, now, next);
  const data = { settings, repos, guidance: now.guidance, fromFiles: { root } };
  const { position, warnings } = await configureConnected(write, project, data);
  return {
    position,
    ...(await outcome(write, now, position)),
    warnings: [...found.flatMap((each) => each.warnings), ...lacking, ...warnings],
  };
}
