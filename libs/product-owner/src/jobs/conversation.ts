import type { JobInput, JobResult, SettingChange } from '@bloom/contracts';
import { readSetting, SettingsError } from '@bloom/settings';
import { type Adviser, consult } from '../consult.ts';
import { fence } from '../fence.ts';
import { ConverseReply, MilestoneReply } from '../replies.ts';

const KEPT_IN_FILES =
  'This project has no PRD that you can revise, so the intent is never `change`. If they want one, tell them to edit tasks.yaml or to run `bloom refine`.';

/** The changes that a reply asks for, read as `bloom config set` reads them, and what is wrong. */
function changesIn({ intent, settings }: ConverseReply, { configuration }: JobInput<'Converse'>) {
  const changes: SettingChange[] = [];
  const problems: string[] = [];
  if (intent !== 'configure' || !configuration) return { changes, problems };
  if (settings.length === 0) problems.push('With `configure`, give each change in `settings`.');
  for (const setting of settings) {
    try {
      changes.push(readSetting(setting, configuration));
    } catch (error) {
      if (!(error instanceof SettingsError)) throw error;
      problems.push(error.message);
    }
  }
  return { changes, problems };
}

export async function converse(
  input: JobInput<'Converse'>,
  adviser: Adviser,
): Promise<JobResult<'Converse'>> {
  const answer = await consult(adviser, {
    job: 'Converse',
    doing: 'answer',
    prompts: ['converse'],
    background: [fence('settings', input.settings ?? '')],
    material: [fence('status', input.status), fence('conversation', input.conversation)],
    request: input.mayChange ? 'Answer the owner.' : `Answer the owner. ${KEPT_IN_FILES}`,
    schema: ConverseReply,
    check: (reply) =>
      reply.intent === 'change' && !input.mayChange
        ? [KEPT_IN_FILES]
        : changesIn(reply, input).problems,
  });
  const { intent, reply } = answer;
  return {
    intent,
    reply,
    ...(intent === 'configure' && { changes: changesIn(answer, input).changes }),
  };
}

export function reviewMilestone(
  input: JobInput<'ReviewMilestone'>,
  adviser: Adviser,
): Promise<JobResult<'ReviewMilestone'>> {
  return consult(adviser, {
    job: 'ReviewMilestone',
    doing: `sum up the milestone "${input.milestone.title}"`,
    prompts: ['review-milestone'],
    background: [],
    material: [fence('milestone', input.milestone), fence('tasks', input.tasks)],
    request: 'Tell the owner what was built.',
    schema: MilestoneReply,
  });
}
