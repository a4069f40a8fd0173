import type { Code, JobInput, Trial } from '@bloom/contracts';
import { Change } from './change.ts';
import type { Adviser } from './consult.ts';
import { filesOf, pathOf } from './diff.ts';
import { fence } from './fence.ts';
import type { PromptName } from './prompts.ts';
import { criteriaOf } from './rules/review.ts';
import { codeToolsOf, runToolOf } from './tools/definitions.ts';

const MOST_NAMED = 20;

type Reviewed = Pick<
  JobInput<'ReviewChange'>,
  'task' | 'requirements' | 'decisions' | 'designs' | 'guidance' | 'nonGoals'
>;

/** What a change is held to: the same for every reviewer, in every round. */
export function standard(input: Reviewed): string[] {
  const { task, requirements, decisions, designs, guidance, nonGoals = [] } = input;
  const { id, title, kind, follows, instructions, steps } = task;
  const criteria = criteriaOf(task).map((criterion, index) => ({ number: index + 1, criterion }));
  return [
    fence('guidance', guidance),
    fence('non-goals', nonGoals),
    fence('requirements', requirements),
    fence('decisions', decisions),
    fence('designs', designs.join('\n\n')),
    fence('task', { id, title, kind, follows, instructions, steps }),
    fence('criteria', criteria),
  ];
}

/** What Bloom has found out about a change by itself. `printed` is what a passing `verify` printed. */
export interface Evidence {
  verify?: string | null;
  printed?: string;
  gate?: string[];
  code?: Code[];
  trial?: Trial;
}

/** What the reviewer and the specialists alike get of a change. */
export async function openChange({ access }: Adviser, diff: string, evidence: Evidence) {
  const files = diff ? filesOf(diff).map((file) => access?.redact(file) ?? file) : [];
  const paths = files.flatMap((file) => pathOf(file) ?? []);
  const conventions = await access?.repos[0]?.conventions(paths);
  const change = new Change(files, conventions?.generated ?? []);
  const { verify, printed, gate = [] } = evidence;
  const forCommands = [
    fence('setup', evidence.trial?.setup ?? ''),
    fence('base', evidence.code?.[0]?.change?.base ?? ''),
  ];
  const passed = verify && [`$ ${verify}`, printed, 'It passed.'].filter(Boolean).join('\n');
  const tools = access?.repos.length
    ? [...codeToolsOf(access), change.tool, ...runToolOf(access)]
    : [];
  let wasReminded = false;

  return {
    change,
    tools,
    conventions: fence('conventions', conventions?.text ?? ''),
    evidence: [
      fence('verify', passed ?? ''),
      fence('gate', gate),
      ...(access?.run ? forCommands : []),
    ],
    prompts: (hasTools: boolean): PromptName[] =>
      hasTools ? ['change', 'investigate', ...(access?.run ? ['run' as const] : [])] : ['change'],
    /** A model that stops early is sent back once. What it still leaves is reported as unread. */
    remindOfUnread(mayLook: boolean): string[] {
      if (!mayLook || wasReminded || change.unread.length === 0) return [];
      wasReminded = true;
      const files = describeUnread(change.unread);
      return [`You have not been shown all the changes to ${files}. Read them with read_diff.`];
    },
  };
}

export function describeUnread(paths: string[]): string {
  const more = paths.length - MOST_NAMED;
  return paths.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
