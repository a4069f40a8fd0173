import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { FORMAT_NAMES, formatOf, MAX_IMPORT_BYTES } from '@bloom/plan-file';
import { UsageError } from '../terminal/index.ts';

export interface FileOption {
  file: string;
}

/** One real path is one project, however the file was named. */
export function findPlanFile(named: string, { mayBeNew = false } = {}): string {
  const path = resolve(named);
  if (existsSync(join(path, 'tasks.yaml'))) return realpathSync(join(path, 'tasks.yaml'));
  if (existsSync(path)) {
    refuseOtherToolsFile(path);
    return realpathSync(path);
  }
  if (mayBeNew && existsSync(dirname(path)))
    return join(realpathSync(dirname(path)), basename(path));
  throw new UsageError(
    `There is no file at ${path}. Go to a project's folder, name its file with -f, or make one with \`bloom create <name>\`.`,
  );
}

/** Read as a plan, it would lose its order and details, and Bloom would write statuses into it. */
function refuseOtherToolsFile(path: string): void {
  const stats = statSync(path);
  if (/\.ya?ml$/i.test(path) || !stats.isFile() || stats.size > MAX_IMPORT_BYTES) return;
  const format = formatOf(readFileSync(path, 'utf8'));
  if (!format) return;
  throw new UsageError(
    `${shown(path)} is a ${FORMAT_NAMES[format]} file. \`bloom import ${shown(path)}\` writes a tasks.yaml from it.`,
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
