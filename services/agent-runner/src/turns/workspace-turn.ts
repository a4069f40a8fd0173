import { commitSubject, isSession } from '@bloom/agents';
import { type Repo, token, type TurnResult, type Workspace } from '@bloom/contracts';
import { askHost } from '@bloom/event-log';
import { type Merge, WorkspaceGit } from '../git/workspace-git.ts';
import { unlessAborted } from '../waiting.ts';
import { runAgent, type TurnContext } from './agent.ts';
import { endingOf, faultIn, fitForLog } from './endings.ts';
import { handIn } from './hand-in.ts';

const RULES_MS = 30_000;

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
  const asked = { repo, workspace, merging: input.agent ? input.mergeIn : [] };
  const reading = askHost(runner.log, runner.env.BLOOM_HOST_ID, 'ReadRules', asked, RULES_MS);
  const rules = await unlessAborted(reading, place.signal);
  const { merges } = rules;
  const git = new WorkspaceGit(sandbox, place, workspace, secrets, {
    message: secrets.redact(commitSubject(brief)),
    agent: input.agent?.name,
    lastHead: memory.known.head,
    rules,
  });
  const offered = new Set<Merge | undefined>();
  let repeated = takeUpUnjudged(context);

  for (let { permission } = input; ; permission = undefined) {
    const ending = await endingOf(context, async (agent) => {
      const { underWay, unresolved, ungathered } = memory.known;
      const needed = merges.length > 0 || underWay || unresolved || ungathered;
      const prepared = needed ? await git.prepare(merges) : undefined;
      offered.add(prepared?.conflicting);
      memory.note({ ungathered: true });
      return runAgent(context, agent, { conflicts: prepared?.conflicts ?? [], permission });
    });

    const finished = ending.outcome === 'finished';
    const gathered = await git.gather(finished ? merges : [], { refused: input.refused });
    const { work, conflicting, unfinishedRebase } = gathered;
    for (const notice of gathered.notices) transcript.notice(notice);
    memory.note({ head: work.head, unresolved: work.marked !== undefined, ungathered: false });

    if (conflicting && !offered.has(conflicting) && !unfinishedRebase) {
      offered.add(conflicting);
      transcript.notice(`${conflicting.name} conflicts with this work, so the agent goes on.`);
      memory.note({ ended: undefined });
      repeated = undefined;
      continue;
    }
    const fault = finished && faultIn(gathered);
    if (fault) return fail(context, fault, work);
    // Hooks judge work that is to land, and not a session's or a step's work in progress.
    if (!finished || isSession(brief) || (brief.step ?? Infinity) < brief.task.steps.length - 1) {
      return { ...ending, work };
    }
    const site = { workspace, repo, brief, gathered, reply: ending.summary };
    memory.note({ unjudged: requestOf(context) });
    const { refusal, ...handed } = await handIn(context, git, site);
    memory.note({ unjudged: undefined });
    return refusal ? fail(context, refusal, handed.work) : { ...ending, ...handed, repeated };
  }
}

/** Stands for what a task's agent is asked to do. An owner's advice, or an edit, changes it. */
function requestOf({ input: { agent, brief } }: TurnContext) {
  if (!agent || isSession(brief)) return;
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

function fail({ job, memory, secrets }: TurnContext, summary: string, work: TurnResult['work']) {
  const ending = fitForLog({ outcome: 'failed', summary }, secrets.redact);
  // Gathering again would find a rebase set aside, and nothing wrong.
  memory.note({ ended: { job: job.id, ending }, unjudged: undefined });
  return { ...ending, work };
}
