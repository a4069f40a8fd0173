import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { UsageError } from '../terminal/index.ts';

export interface FileOption {
  file: string;
}

/** One real path is one project, however the file was named. */
export function findPlanFile(named: string, { mayBeNew = false } = {}): string {
  const path = resolve(named);
  if (existsSync(join(path, 'tasks.yaml'))) return realpathSync(join(path, 'tasks.yaml'));
  if (existsSync(path)) return realpathSync(path);
  if (mayBeNew && existsSync(dirname(path)))
    return join(realpathSync(dirname(path)), basename(path));
  throw new UsageError(
    `There is no file at ${path}. Go to a project's folder, name its file with -f, or make one with \`bloom create <name>\`.`,
  );
}

/** The files that lie beside a plan file. */
export function documentsBeside(planFile: string) {
  const beside = (name: string) => join(dirname(planFile), name);
  return { prd: beside('PRD.md'), plan: beside('plan.md'), guidance: beside('CLAUDE.md') };
}

/** A path as it is shown: from here, where it lies below. */
export function shown(path: string): string {
  const below = relative('.', path);
  return below.startsWith('..') ? path : below || '.';
}
