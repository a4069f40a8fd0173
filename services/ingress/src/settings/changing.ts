import { isOperator } from '@bloom/access';
import {
  type Configuration,
  keyOf,
  mergeChoices,
  type Refusal,
  type RouteResponse,
  type Routes,
  type SettingChange,
  usualAgents,
} from '@bloom/contracts';
import { afterReading, changesBetween, describeChange, withChanges } from '@bloom/domain';
import { HttpProblem, refusalProblem } from '@bloom/http';
import { readSetting } from '@bloom/settings';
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
async function change(write: Write<unknown>, now: Configuration, asked: SettingChange[]) {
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
  const { position } = await submit(write, { type: 'ChangeSettings', data: { changes } });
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

export async function changeSettings(
  write: Write<Body<'changeSettings'>>,
): Promise<RouteResponse<'changeSettings'>> {
  const { settings, repos } = write.body;
  const changes = [
    ...Object.entries(settings).map(([key, value]) => ({ path: [key], value })),
    ...repos.flatMap(({ name, ...commands }) =>
      // An emptied command is none, not one that passes everything.
      Object.entries(commands).map(([key, text]) => ({
        path: ['repos', name, key],
        value: text.trim() || null,
      })),
    ),
  ];
  return change(write, await read(write, 'getSettings', write.params), changes);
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
