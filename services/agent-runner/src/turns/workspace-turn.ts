import { commitSubject, isTask } from '@bloom/agents';
import {
  type PersonAtWork,
  type Repo,
  token,
  type TurnResult,
  type Workspace,
} from '@bloom/contracts';
import { readRules } from '../git/rules.ts';
import { type Merge, WorkspaceGit } from '../git/workspace-git.ts';
import { runAgent, type TurnContext } from './agent.ts';
import { endingOf, faultIn, fitForLog, repliesOf } from './endings.ts';
import { handIn, noteMessage } from './hand-in.ts';
import type { Ending } from './memory.ts';
import { personIn } from './person.ts';

/**
 * Merges, lets the agent work, and gathers. Git takes one conflicting merge at a time, so the
 * agent is called back, within the same turn, for each further one.
 */
export async function turnInWorkspace(
  context: TurnContext,
  { workspace, repo }: { workspace: Workspace; repo: Repo },
): Promise<TurnResult> {
  const { runner, input, place, sandbox, memory, secrets, transcript } = context;
  const { brief } = input;
  const merging = input.agent ? input.mergeIn : [];
  const rules = await readRules(
    runner,
    { repo, workspace },
    { merging, merged: input.person?.merged, signal: place.signal },
  );
  const { merges } = rules;
  const gitWith = (person: PersonAtWork | undefined) =>
    new WorkspaceGit(sandbox, place, workspace, secrets, {
      message: secrets.redact(person && isTask(brief) ? brief.task.title : commitSubject(brief)),
      agent: input.agent?.name,
      lastHead: memory.known.head,
      ...{ rules, person },
    });
  const offered = new Set<Merge | undefined>();
  let repeated = takeUpUnjudged(context);

  for (let { permission } = input; ; permission = undefined) {
    const ending = await endingOf(context, async (agent) => {
      const { underWay, unresolved, ungathered } = memory.known;
      const person = await personIn(context, workspace);
      const needed = merges.length > 0 || person || underWay || unresolved || ungathered;
      const forTask = isTask(brief);
      const prepared = needed ? await gitWith(person).prepare(merges, { forTask }) : undefined;
      offered.add(prepared?.conflicting);
      memory.note({ ungathered: true });
      return runAgent(context, agent, {
        conflicts: prepared?.conflicts ?? [],
        permission,
        withPerson: person !== undefined,
      });
    });

    const finished = ending.outcome === 'finished';
    // Only work that is to land is handed in, and not a session's or a step's work in progress.
    const handingIn =
      finished && isTask(brief) && (brief.step ?? Infinity) >= brief.task.steps.length - 1;
    const git = gitWith(await personIn(context, workspace));
    const gathered = await git.gather(finished ? merges : [], {
      refused: input.refused,
      handingIn,
    });
    const { work, conflicting, unfinishedRebase } = gathered;
    for (const notice of gathered.notices) transcript.notice(notice);
    memory.note({
      head: work.branchHead ?? work.head,
      unresolved: work.marked !== undefined,
      ungathered: false,
    });

    if (conflicting && !offered.has(conflicting) && !unfinishedRebase) {
      offered.add(conflicting);
      transcript.notice(`${conflicting.name} conflicts with this work, so the agent goes on.`);
      memory.note({
        ended: undefined,
        replied: finished ? repliesOf(ending) : ending.earlierReplies,
      });
      repeated = undefined;
      continue;
    }
    const fault = finished && faultIn(gathered);
    if (fault) return fail(context, ending, fault, work);
    if (!handingIn) return { ...ending, work };
    if (work.obstacle ?? work.unapproved) {
      if (work.obstacle) memory.note({ unjudged: requestOf(context) });
      return {
        ...ending,
        summary: noteMessage(context, brief, ending.summary).summary,
        work,
        repeated,
      };
    }
    const site = { workspace, repo, brief, gathered, ending };
    memory.note({ unjudged: requestOf(context) });
    const { refusal, ...handed } = await handIn(context, git, site);
    memory.note({ unjudged: undefined });
    return refusal
      ? fail(context, ending, refusal, handed.work)
      : { ...ending, ...handed, repeated };
  }
}

/** Stands for what a task's agent is asked to do. An owner's advice, or an edit, changes it. */
function requestOf({ input: { agent, brief } }: TurnContext) {
  if (!agent || !isTask(brief)) return;
  return token(JSON.stringify([agent.name, brief.task, brief.step, brief.feedback]));
}

/** Where the agent has finished this very request and only the hand-in failed, it is not paid again. */
function takeUpUnjudged(context: TurnContext): true | undefined {
  const { job, memory, transcript } = context;
  const { ended, unjudged } = memory.known;
  if (!ended || !unjudged || unjudged !== requestOf(context)) return;
  transcript.notice('The agent had finished, so its work is handed in again as it stands.');
  memory.note({ ended: { ...ended, job: job.id } });
  return true;
}

/** Fails a turn that its agent had `finished`. What the agent said of its work still holds. */
function fail(context: TurnContext, finished: Ending, summary: string, work: TurnResult['work']) {
  const { job, input, memory, secrets } = context;
  const said = input.agent && isTask(input.brief) && { earlierReplies: repliesOf(finished) };
  const ending = { ...fitForLog({ outcome: 'failed', summary }, secrets.redact), ...said };
  // Gathering again would find a rebase set aside, and nothing wrong.
  memory.note({ ended: { job: job.id, ending }, unjudged: undefined });
  return { ...ending, work };
}
