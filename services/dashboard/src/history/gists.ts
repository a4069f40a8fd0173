import * as z from 'zod/mini';
import type { LogEvent } from '../api/resources.ts';
import { count } from '../controls/wording.ts';

/** An event of another shape has no gist of its own. */
const reading =
  <Shape extends z.core.$ZodShape>(
    shape: Shape,
    word: (data: z.infer<z.ZodMiniObject<Shape>>) => string,
  ) =>
  (data: unknown) => {
    const read = z.object(shape).safeParse(data);
    return read.success ? word(read.data) : undefined;
  };

const text = z.string();
const requirement = text;

const FAULTS = {
  product: 'the product is at fault',
  check: 'the check is wrong',
  owner: 'left to the owner',
};
const CHOICES = {
  mend: 'have it fixed',
  accept: 'accept it as it is',
  retire: 'retire its checks',
};
const DUTIES = {
  deliver: 'to land the feature',
  catch_up: 'to bring its branch up to date',
  feedback: 'to act on feedback',
};

const GISTS: Record<string, (data: unknown) => string | undefined> = {
  TestingBegan: reading({ requirements: z.array(text) }, (data) => data.requirements.join(', ')),
  TestingEnded: reading(
    { agent: text, problem: text },
    (data) => `${data.agent} did not finish: ${data.problem}`,
  ),
  CheckAdded: reading(
    { requirement, check: z.object({ name: text }) },
    (data) => `${data.requirement} · ${data.check.name}`,
  ),
  RequirementSkipped: reading(
    { requirement, why: text },
    (data) => `${data.requirement} · ${data.why}`,
  ),
  ChecksRetired: reading({ requirement }, (data) => data.requirement),
  ChecksRan: reading(
    {
      commit: text,
      runs: z.array(z.object({ now: z.object({ outcome: text }) })),
      earlier: z.optional(z.object({ failed: z.array(z.unknown()) })),
    },
    ({ commit, runs, earlier }) => {
      const passed = runs.filter(({ now }) => now.outcome === 'passed').length;
      const broken = earlier?.failed.length
        ? ` · ${count(earlier.failed.length, 'earlier requirement')} failed`
        : '';
      return `${passed} of ${count(runs.length, 'check')} passed on ${commit.slice(0, 8)}${broken}`;
    },
  ),
  ChecksNotRun: reading({ why: text }, ({ why }) => why),
  FailuresJudged: reading(
    { findings: z.array(z.object({ fault: z.enum(['product', 'check', 'owner']), reason: text })) },
    ({ findings }) =>
      findings.map(({ fault, reason }) => `${FAULTS[fault]}: ${reason}`).join(' · '),
  ),
  FailureDecided: reading(
    { requirement, choice: z.enum(['mend', 'accept', 'retire']) },
    (data) => `${data.requirement} · ${CHOICES[data.choice]}`,
  ),

  FeatureBegan: reading({ branch: text }, ({ branch }) => `work gathers on ${branch}`),
  FeatureDoubted: () => 'its branch may be behind its target',
  FeatureMoved: reading({ head: text }, ({ head }) => `a person committed ${head.slice(0, 8)}`),
  FeatureTaskAdded: reading(
    { duty: z.enum(['deliver', 'catch_up', 'feedback']) },
    ({ duty }) => DUTIES[duty],
  ),
  DeliveryDeferred: () => 'it waits for the feature to change',
  FeatureEnded: reading({ repo: text, continues: z.boolean() }, ({ repo, continues }) =>
    continues ? `${repo} · its branch has more to land` : repo,
  ),
  ProjectRevertRequested: () => 'all that it landed is to be taken out',
  ProjectRevertPlanned: reading({ tasks: z.array(text) }, ({ tasks }) => tasks.join(', ')),
};

/** What an event about checks, a feature or a revert says, in a few words. Undefined for any other. */
export const ownGist = ({ type, data }: LogEvent) => GISTS[type]?.(data);
