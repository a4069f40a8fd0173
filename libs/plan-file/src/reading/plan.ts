import type { ProjectSettings } from '@bloom/contracts';
import {
  byPosition,
  checkYaml,
  type FileProblem,
  isError,
  parseYaml,
  readYaml,
  type YamlFile,
} from '@bloom/settings';
import { MAX_TASKS, PLAN_LIMITS } from '../limits.ts';
import { resolveDependencies } from './dependencies.ts';
import { outline } from './outline.ts';
import { Report } from './report.ts';
import { type PlanRepo, resolveRepos, type Surroundings } from './repos.ts';
import { TasksFile } from './schema.ts';
import { checkTasks } from './task-checks.ts';
import { type FileTask, flatten } from './tasks.ts';

export interface PlanFile {
  yaml: YamlFile;
  tasks: FileTask[];
  /** The repos that its tasks use. */
  repos: PlanRepo[];
  /** What its `git:` block sets. */
  settings: Partial<Pick<ProjectSettings, 'pushToRemote' | 'autoCleanupMerged'>>;
}

export interface CheckedPlan {
  /** Null if any problem is an error. */
  plan: PlanFile | null;
  /** All of them, in the order of the file. */
  problems: FileProblem[];
}

const PROSE = ['title', 'instructions', 'instruction', 'acceptance_criteria', 'phase', 'ai_notes'];

/** Reads a file that exists. What is wrong with its content is returned, never thrown. */
export const readPlan = (file: string, around: Surroundings) =>
  checkPlan(readYaml(file, PLAN_LIMITS), around);

export const parsePlan = (text: string, file: string, around: Surroundings) =>
  checkPlan(parseYaml(text, file, PLAN_LIMITS), around);

export function checkPlan(yaml: YamlFile, around: Surroundings): CheckedPlan {
  const report = new Report(yaml);
  const outlined = outline(yaml.value);
  const excess = outlined[MAX_TASKS];
  if (excess) {
    const message = `The file is over the limit of ${MAX_TASKS.toLocaleString('en')} tasks.`;
    report.error(excess.raw, ['id'], message, 'Split it into several projects.');
    return { plan: null, problems: report.problems };
  }

  const { data, problems: wrongValues } = checkYaml(yaml, TasksFile);
  if (yaml.problems.length === 0 && !yaml.has('tasks')) {
    // Never an empty plan: this is how a file looks halfway through being saved.
    report.error(yaml.value, [], 'The file has no "tasks:".', 'List the tasks under that key.');
  }
  const { settings } = around.config;
  const dependencies = resolveDependencies(outlined, report);
  const repos = resolveRepos(outlined, around, report);
  checkTasks(outlined, repos, settings, report);

  const problems = [...wrongValues, ...yaml.cutsIn(PROSE), ...report.problems].sort(byPosition);
  if (!data || problems.some(isError)) return { plan: null, problems };
  const { push_to_remote: pushToRemote, auto_cleanup_merged: autoCleanupMerged } = data.git ?? {};
  const plan = {
    yaml,
    tasks: flatten(data.tasks ?? [], { dependencies, repos, settings }),
    repos: [...new Map([...repos.values()].map((repo) => [repo.source.name, repo])).values()],
    settings: {
      ...(pushToRemote !== undefined && { pushToRemote }),
      ...(autoCleanupMerged !== undefined && { autoCleanupMerged }),
    },
  };
  return { plan, problems };
}
