import { statedMessage } from '@bloom/agents';
import type { Repo, TaskBrief, Workspace } from '@bloom/contracts';
import { draftMessage } from '@bloom/git';
import type { Gathered, WorkspaceGit } from '../git/workspace-git.ts';
import { judgeWork } from '../hooks/judge.ts';
import type { TurnContext } from './agent.ts';

const REWRITES_CLASH =
  "The repo's pre-commit hook rewrites files that the target branch has changed too. Run the repo's formatter on the files that you changed.";

interface Finished {
  workspace: Workspace;
  repo: Repo;
  brief: TaskBrief;
  gathered: Gathered;
  /** The agent's last words. */
  reply: string;
}

/** Settles the message that a task's finished work lands with, and has the repo's hooks judge both. */
export async function handIn(
  context: TurnContext,
  git: WorkspaceGit,
  { gathered, reply, ...site }: Finished,
): Promise<{ work: Gathered['work']; summary: string; refusal?: string }> {
  const { input, memory, secrets, transcript } = context;
  const { task } = site.brief;
  const { message, summary } = noteMessage(context, site.brief, reply);

  const title = secrets.redact(task.title);
  const drafts = message ? [message] : draftsOf(title, input.agent ? summary : '', site.workspace);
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
export function noteMessage({ memory }: TurnContext, { task }: TaskBrief, reply: string) {
  const { stated } = memory.known;
  const earlier = stated?.task === task.id ? stated.message : undefined;
  const { message = earlier, rest: summary } = statedMessage(reply);
  if (message) memory.note({ stated: { task: task.id, message } });
  return { message, summary };
}

/** The best first. The others spare the agent an attempt, where a linter takes them. */
function draftsOf(title: string, summary: string, { convention }: Workspace): string[] {
  // commitlint refuses any capital at the start of a subject, that of `CSV` too.
  const lowered = convention?.typed ? [title.replace(/^\S+/, (word) => word.toLowerCase())] : [];
  return [title, ...lowered].flatMap((subject) =>
    [summary, ''].map((body) => draftMessage({ subject, body }, convention)),
  );
}
