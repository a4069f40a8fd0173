import { ownerOf } from '@bloom/access';
import {
  type Code,
  LOCAL_OWNER,
  type MemoryEntry,
  type ModelChoice,
  PRODUCT_OWNER_LOG,
  type Reading,
  type Trial,
} from '@bloom/contracts';
import { ANY_HOST, askHost, type JobContext, messageOf } from '@bloom/event-log';
import { openModel, tracedModel } from '@bloom/llm';
import {
  type Access,
  type Adviser,
  fakeModel,
  type InputOf,
  type ModelJob,
} from '@bloom/product-owner';
import { Secrets } from '@bloom/sandbox';
import pLimit from 'p-limit';
import { projectOf, runnerFor } from '../credentials.ts';
import { Transcript } from '../output/transcript.ts';
import type { Runner } from '../runner.ts';
import { openAccess } from './access.ts';
import { ReviewersCheckout } from './commands.ts';
import { meterOf } from './meter.ts';

/** What each job is called in its transcript. */
const DOING: Record<ModelJob, string> = {
  Clarify: 'Deciding what to ask',
  WriteFix: 'Working out the fix',
  WritePrd: 'Writing the PRD',
  WritePlan: 'Writing the plan',
  RevisePlan: 'Working out a change to the plan',
  Converse: 'Reading a message',
  DraftFile: 'Drafting a plan file',
  ProposeDecision: 'Drafting a decision',
  ReviewMilestone: 'Summing up a milestone',
  JudgeFailures: 'Working out why checks fail',
  TrackProgress: 'Tracking progress',
  DrawStudies: 'Drawing studies',
  ReviewChange: 'Reviewing the work',
  ReviewAsSpecialist: 'Reviewing the work',
};

/** What the jobs' inputs have in common, as far as they have it. */
interface Common {
  task?: { id: string };
  role?: string;
  code?: Code[];
  memory?: MemoryEntry[];
  trial?: Trial;
}

function speakerOf(type: ModelJob, { task, role }: Common) {
  if (!task) return { task: PRODUCT_OWNER_LOG, source: 'product-owner' };
  if (type === 'DrawStudies') return { task: task.id, source: 'designer' };
  return { task: task.id, source: role ? `${role} specialist` : 'reviewer' };
}

/** Opens a model and its tools for as long as `use` runs. What it uses is charged to the job's project. */
export type WithAdviser = <Job extends ModelJob, Result>(
  order: { choice: ModelChoice; type: Job; input: InputOf<Job>; job: JobContext },
  use: (adviser: Adviser) => Promise<Result>,
) => Promise<Result>;

export function advisersOf(shared: Runner): WithAdviser {
  const slots = pLimit(shared.env.BLOOM_VERIFY_SLOTS);

  return async ({ choice, type, input, job }, use) => {
    const common = input as Common;
    const { provider } = choice;
    const meter = meterOf(shared.log, job, common.task?.id);
    const calling = { skills: shared.skills, signal: job.signal, spend: meter.spend };
    if (provider === 'fake')
      return use({ ...calling, model: tracedModel(choice, fakeModel(type, input)) });

    const runner = await runnerFor(shared, projectOf(job));
    const { log, project } = runner;
    const model = await openModel({ ...choice, provider }, runner.env);
    const account = (project && (await ownerOf(log, project))) ?? LOCAL_OWNER;
    const speaker = speakerOf(type, common);
    const transcript = new Transcript(log, job, speaker, new Secrets(runner).redactCode);
    let hasBegun = false;
    const record: Access['record'] = (entry) => {
      // A job that asks no model, or looks at nothing, leaves nothing.
      if (!hasBegun) transcript.notice(`${DOING[type]}.`);
      hasBegun = true;
      transcript.say(entry);
    };
    const access = openAccess(runner, common.code ?? [], {
      ...{ account, signal: job.signal, record, requireBudget: meter.requireBudget },
      async tellOfLack(lacks) {
        record({ kind: 'notice', text: `${choice.model} takes no ${lacks}, and goes without.` });
        await job.report(`lacks-${lacks}`, { type: 'ReportLack', data: { ...choice, lacks } });
      },
    });

    const order = { code: common.code?.[0], trial: common.trial, speaker, slots };
    const checkout = await ReviewersCheckout.offer(runner, order, job);
    if (checkout) access.run = (command) => checkout.run(command);
    if (type === 'Converse' && project) addTasks(access, runner, { account, project });
    try {
      return await use({ ...calling, model, access, memory: common.memory });
    } finally {
      await checkout?.close();
      await transcript.close();
    }
  };
}

/** For a conversation. The owner is waiting, so what is out of reach is said to be, and holds nothing up. */
function addTasks(access: Access, { log }: Runner, whose: { account: string; project: string }) {
  const orWhyNot = (reading: Promise<Reading>) =>
    reading.catch((error: unknown) => ({
      text: `That cannot be read now. ${messageOf(error)}`,
      isError: true,
    }));
  access.readTask = (task, part) =>
    orWhyNot(askHost(log, ANY_HOST, 'ReadTask', { ...whose, task, part }));
  access.repos = access.repos.map((repo) => ({
    ...repo,
    call: (tool, input) => orWhyNot(repo.call(tool, input)),
  }));
}
