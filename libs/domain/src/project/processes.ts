import { type JobPurpose, ownersPart, type QuestionPurpose } from '@bloom/contracts';
import type { Answer, AnswerRule, JobRules } from '../kernel/process.ts';
import { type Recorder, sure, type Verdict } from '../kernel/recorder.ts';
import { acceptance } from '../processes/acceptance/acceptance.ts';
import { asking } from '../processes/asking/asking.ts';
import { changeRequests } from '../processes/change-requests/change-requests.ts';
import { closing } from '../processes/closing/closing.ts';
import { decisions } from '../processes/decisions/decisions.ts';
import { design } from '../processes/design/design.ts';
import { drafts } from '../processes/drafts/drafts.ts';
import { features } from '../processes/features/features.ts';
import { github } from '../processes/github/github.ts';
import { issues, milestones } from '../processes/github/issues.ts';
import { heartbeatWith } from '../processes/heartbeat/heartbeat.ts';
import { hosts } from '../processes/hosts/hosts.ts';
import { learning } from '../processes/learning/learning.ts';
import { lifecycle } from '../processes/lifecycle/lifecycle.ts';
import { repliesWith } from '../processes/replies/replies.ts';
import { setup } from '../processes/setup/setup.ts';
import { specialistsWith } from '../processes/specialists/specialists.ts';
import { withdrawal } from '../processes/withdrawal/withdrawal.ts';
import { budget } from '../records/budget/budget.ts';
import { ownersOwn } from '../records/project/members.ts';
import type { Question } from '../records/questions/questions.ts';
import { preflight } from '../work/bases/preflight.ts';
import { redBases } from '../work/bases/red.ts';
import { delivery } from '../work/delivery/delivery.ts';
import { pushes } from '../work/delivery/pushes.ts';
import { tidying } from '../work/stages/tidying.ts';
import { taskCommands } from '../work/tasks/commands.ts';
import { stranded } from '../work/tasks/stranded.ts';
import { archiving } from '../work/workspaces/archiving.ts';
import { losing } from '../work/workspaces/losing.ts';
import { mergesByHand } from '../work/workspaces/merging.ts';
import { sessions } from '../work/workspaces/sessions.ts';
import { trials } from '../work/workspaces/trying.ts';
import { workspaces } from '../work/workspaces/workspaces.ts';
import { reportsWith } from './reports.ts';
import { contextOf, tasks } from './stages.ts';
import type { ProjectProcess, ProjectState } from './state.ts';
import { describeProgress } from './views/tasks.ts';

/** Every process of a project. Where two want one thing, such as a workspace, the earlier gets it. */
const listed = [
  budget,
  setup,
  learning,
  delivery,
  withdrawal,
  features,
  workspaces,
  sessions,
  mergesByHand,
  trials,
  archiving,
  losing,
  tasks.underWay,
  taskCommands,
  specialistsWith<ProjectState>(contextOf),
  design,
  tidying,
  pushes,
  lifecycle,
  acceptance,
  repliesWith<ProjectState>({ describe: describeProgress, act }),
  changeRequests,
  decisions,
  drafts,
  tasks.ready,
  stranded,
  asking,
  preflight,
  redBases,
  hosts,
  github,
  milestones,
  issues,
  heartbeatWith<ProjectState>(tasks.waitOf),
  closing,
  reportsWith<ProjectState>(rulesOfJob, act),
] as const;

type Owned<Part extends string, Each = (typeof listed)[number]> =
  Each extends Record<Part, infer Rules> ? keyof Rules & string : never;

/** A `batch` is a merge queue's, and a `todo` takes no answer. */
type Unowned = Exclude<
  `${JobPurpose['kind']} jobs` | `${QuestionPurpose['kind']} answers`,
  `${Owned<'jobs'> | 'batch'} jobs` | `${Owned<'answers'> | 'todo'} answers`
>;

/** A compile error here names a kind of job or question that no process handles. */
export const processes: [Unowned] extends [never] ? readonly ProjectProcess[] : Unowned = listed;

function rulesOfJob({ kind }: JobPurpose): JobRules<ProjectState, JobPurpose> {
  const rules = processes.find(({ jobs }) => jobs?.[kind])?.jobs?.[kind];
  return sure(rules, `process for ${kind}`) as JobRules<ProjectState, JobPurpose>;
}

function act(recorder: Recorder<ProjectState>, question: Question, answer: Answer): Verdict {
  const { purpose } = question;
  const { forOwner, ownersChoices } = ownersPart(question);
  const isOwners = forOwner || ownersChoices.includes(answer.choice);
  if (isOwners && answer.by !== recorder.state.owner) return ownersOwn();
  const rule = processes.find(({ answers }) => answers?.[purpose.kind])?.answers?.[purpose.kind];
  return (rule as AnswerRule<ProjectState, QuestionPurpose>)(recorder, purpose, answer, question);
}
