import { statedMessage } from '@bloom/agents';
import { type Repo, takeBlocks, type TaskBrief, type Workspace } from '@bloom/contracts';
import { withReplies } from '@bloom/domain';
import { draftMessage } from '@bloom/git';
import type { Gathered, WorkspaceGit } from '../git/workspace-git.ts';
import { judgeWork } from '../hooks/judge.ts';
import type { TurnContext } from './agent.ts';
import { LEFT_BY_A_PERSON, repliesOf } from './endings.ts';
import type { Ending } from './memory.ts';

const REWRITES_CLASH =
  "The repo's pre-commit hook rewrites files that the target branch has changed too. Run the repo's formatter on the files that you changed.";

interface Finished {
  workspace: Workspace;
  repo: Repo;
  brief: TaskBrief;
  gathered: Gathered;
  ending: Ending;
}

/** Settles the message that a task's finished work lands with, and has the repo's hooks judge both. */
export async function handIn(
  context: TurnContext,
  git: WorkspaceGit,
  { gathered, ending, ...site }: Finished,
): Promise<{ work: Gathered['work']; summary: string; refusal?: string }> {
  const { input, memory, secrets, transcript } = context;
  const { task } = site.brief;
  for (const reply of ending.earlierReplies ?? []) noteMessage(context, site.brief, reply);
  const { message, summary } = noteMessage(context, site.brief, ending.summary);
  const replies = input.agent ? repliesOf({ ...ending, summary }) : [];
  const body = bodyOf(site.brief, replies, gathered.work.head);

  const title = secrets.redact(task.title);
  const drafts = message ? [message] : draftsOf(title, secrets.redact(body), site.workspace);
  const messages = [...new Set([...drafts, secrets.redact(gathered.lastMessage)])].filter(Boolean);

  let { work } = gathered;
  const verdict = await judgeWork(context, { ...site, work, messages });
  if (!verdict) return { work: { ...work, ...(message && { message }) }, summary };

  let { refusal } = verdict;
  if (verdict.rewrites && (await git.apply(verdict.rewrites))) {
    ({ work } = await git.gather([]));
    const fate =
      (work.unapproved ?? work.obstacle) ? 'which wait for you' : 'and Bloom committed them';
    transcript.notice(`The pre-commit hook rewrote files, ${fate}.`);
    memory.note({ head: work.branchHead ?? work.head });
  } else if (verdict.rewrites) refusal ??= REWRITES_CLASH;
  if (refusal) return { work, summary, refusal };

  const passed = verdict.message ?? message;
  return { work: { ...work, ...(passed && { message: passed }), passedHooks: true }, summary };
}

/** Takes the commit message out of an agent's reply. It holds for the task's later turns too. */
export function noteMessage({ memory }: TurnContext, brief: TaskBrief, reply: string) {
  const { task } = brief;
  const { stated } = memory.known;
  const earlier = stated?.task === task.id ? stated.message : undefined;
  const { message: given, rest: summary } = statedMessage(reply);
  const message = given && coversTask(brief, reply) ? given : earlier;
  if (message) memory.note({ stated: { task: task.id, message } });
  return { message, summary };
}

/** These may ask for another message: a hook's refusal, or a person's word. */
const ABOUT_THE_MESSAGE = ['failed', 'unsafe_commit', 'owner', 'comments', 'answer'];

/** A later turn's message is often about that turn alone, unless its agent sums the task up too. */
const coversTask = ({ soFar, feedback }: TaskBrief, reply: string) =>
  !soFar.summary ||
  takeBlocks(reply).blocks.summary !== undefined ||
  feedback.some(({ reason }) => ABOUT_THE_MESSAGE.includes(reason));

/** The task's summary as it will be with this turn, so that the hooks judge the body that lands. */
function bodyOf({ soFar, step }: TaskBrief, replies: string[], head: string): string {
  const isLast = (at: number) => at === replies.length - 1 && step === null;
  const said = replies.map((text, at) => ({ text, head: isLast(at) ? head : undefined }));
  const { summary } = withReplies(soFar, said);
  return summary === LEFT_BY_A_PERSON.summary ? '' : summary;
}

/** The best first. The others spare the agent an attempt, where a linter takes them. */
function draftsOf(title: string, summary: string, { convention }: Workspace): string[] {
  // commitlint refuses any capital at the start of a subject, that of `CSV` too.
  const lowered = convention?.typed ? [title.replace(/^\S+/, (word) => word.toLowerCase())] : [];
  return [title, ...lowered].flatMap((subject) =>
    [summary, ''].map((body) => draftMessage({ subject, body }, convention)),
  );
}
