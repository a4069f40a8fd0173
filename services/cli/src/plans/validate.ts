import { readPlan, tasksJsonSchema } from '@bloom/plan-file';
import { isError } from '@bloom/settings';
import { counted, EXIT, print, tell } from '../terminal/index.ts';
import { type FileOption, findPlanFile, shown } from './place.ts';
import { describeProblems, surroundingsOf } from './reading.ts';

export async function validate(options: FileOption & { schema?: boolean }): Promise<void> {
  if (options.schema) {
    const schema = tasksJsonSchema();
    return print(schema, JSON.stringify(schema, null, 2));
  }
  const file = findPlanFile(options.file);
  const around = await surroundingsOf(file, { systemTimezone: false });
  around.config.warnings.forEach(tell);
  const { plan, problems } = readPlan(file, around);

  const errors = problems.filter(isError).length;
  const warnings = problems.length - errors;
  const verdict = plan
    ? `is valid: ${counted(plan.tasks.length, 'task')}`
    : `has ${counted(errors, 'error')}`;
  const summary = `${shown(file)} ${verdict}${warnings > 0 ? `, ${counted(warnings, 'warning')}` : ''}.`;
  print({ file, valid: plan !== null, tasks: plan?.tasks.length ?? null, problems }, () =>
    [...describeProblems(problems), summary].join('\n'),
  );
  if (!plan) process.exitCode = EXIT.usage;
}
