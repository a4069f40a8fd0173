import type { JobInput, JobResult, SettingChange } from '@bloom/contracts';
import { readSetting, SettingsError } from '@bloom/settings';
import { type Adviser, consult, investigate } from '../consult.ts';
import { fence } from '../fence.ts';
import { ConverseReply, MilestoneReply } from '../replies.ts';
import { describeRepo } from '../repos.ts';
import { intentProblems, KEPT_IN_FILES } from '../rules/conversation.ts';
import { codeToolsOf, taskToolOf } from '../tools/definitions.ts';

const REQUEST = "Sort the owner's `message`, and reply.";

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
  const { questions, message, about } = input;
  const { access } = adviser;
  const tools = access ? [...codeToolsOf(access), ...taskToolOf(access)] : [];
  const sorted = await investigate<ConverseReply>(adviser, tools, async (hasTools) => ({
    job: 'Converse',
    doing: 'answer',
    prompts: hasTools ? ['converse', 'converse-looking'] : ['converse'],
    background: [
      // Most messages need no map. The owner is answered even while the repo is out of reach.
      hasTools ? '' : await describeRepo(adviser, false).catch(() => ''),
      fence('settings', input.settings ?? ''),
    ],
    material: [
      fence('status', input.status),
      fence('conversation', input.conversation),
      fence('questions', questions),
      fence('addressed-to', about ?? ''),
      fence('message', message),
    ],
    request: input.mayChange ? REQUEST : `${REQUEST} ${KEPT_IN_FILES}`,
    schema: ConverseReply,
    check: (reply) => [...intentProblems(reply, input), ...changesIn(reply, input).problems],
  }));
  const { intent, reply, question, answer } = sorted;
  return {
    intent,
    reply,
    ...((intent === 'answer' || intent === 'change') && question !== null && { question }),
    ...(intent === 'answer' && answer),
    ...(intent === 'configure' && { changes: changesIn(sorted, input).changes }),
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
