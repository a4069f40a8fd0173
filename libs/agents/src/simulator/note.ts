import { posix } from 'node:path';
import { type TaskBrief, uniqueSlug } from '@bloom/contracts';

/** One folder a project, so that two projects in a repo never share a note. */
export function notePath({ subfolder = '' }: TaskBrief, project: string, task: string): string {
  return posix.join(subfolder, 'simulated', project, `${uniqueSlug(task)}.md`);
}

export function noteHeading(title: string): string {
  const label = "Simulated: Bloom's simulator wrote this note in place of real work.";
  return `# ${oneLine(title)}\n\n${label}\n\n`;
}

export function noteEntry({ task, step, feedback, designs }: TaskBrief, attempt: number): string {
  const current = step === null ? undefined : task.steps[step];
  const answers = feedback.map(({ reason, text }) => `answered ${reason}: ${oneLine(text)}`);
  const done = current ? `took step ${oneLine(current.id)}` : `took up ${task.id}`;
  const given = designs.map(
    (text) => `was given the design: ${oneLine(text.trim().split('\n', 1).join())}`,
  );
  return (answers.length > 0 ? answers : [done, ...given])
    .map((line) => `- Attempt ${attempt} ${line}\n`)
    .join('');
}

export function oneLine(text: string): string {
  return [...text.replace(/[\s\p{Cc}]+/gu, ' ')].slice(0, 200).join('').trim();
}
