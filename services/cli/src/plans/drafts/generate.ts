import { parsePlan, PLAN_LIMITS, regenerate } from '@bloom/plan-file';
import { parseYaml } from '@bloom/settings';
import { UsageError, warn } from '../../terminal/index.ts';
import { documentsBeside, findPlanFile, shown } from '../place.ts';
import { describeProblems, mistakesIn, surroundingsOf } from '../reading.ts';
import { type DraftOptions, openDrafting, remarksOf, requestDraft } from './drafting.ts';
import { readFiles, saysSomething } from './files.ts';
import { offer, report } from './offer.ts';

export async function generate(options: DraftOptions): Promise<void> {
  const planFile = findPlanFile(options.file, { mayBeNew: true });
  const remarks = remarksOf(options.message);
  const { files, leftOut } = await readFiles(planFile);
  if (!saysSomething(files.plan)) {
    const name = shown(documentsBeside(planFile).plan);
    throw new UsageError(`${name} says nothing yet. Write the plan there, or run \`bloom plan\`.`);
  }
  // Statuses and notes can be carried over only from a file that parses.
  const yaml = parseYaml(files.tasks, planFile, PLAN_LIMITS);
  if (yaml.problems.length > 0) throw mistakesIn(planFile, yaml.problems);
  leftOut.forEach(warn);

  const drafting = await openDrafting(planFile);
  const { reply, tasks } = await requestDraft(drafting, 'generate', files, remarks);
  const around = await surroundingsOf(planFile);
  const draft = tasks && regenerate(yaml, tasks, around);
  const offered = await offer(drafting, { file: planFile, seen: files.tasks, draft }, options);
  const { problems } = parsePlan(draft ?? files.tasks, offered.proposed ?? planFile, around);
  const next = [...describeProblems(problems), 'Read it, and then `bloom run` runs it.'];
  report(offered, reply, next.join('\n'));
}
