import type { DesignView, Review, TaskSpec, TaskView } from '@bloom/contracts';
import type { ProjectChoice } from '../client/index.ts';
import { specialists } from '../history/chain.ts';
import { paragraph } from '../history/layout.ts';
import { projectStanding, tellIfSimulated } from '../projects/describe.ts';
import { dollars, indent, print, table, UsageError } from '../terminal/index.ts';
import { awaited, stateOf } from './describe.ts';
import { type OpenProject, openProject, readTask } from './open-project.ts';

export async function show(
  named: string | undefined,
  options: ProjectChoice & { plan?: boolean },
): Promise<void> {
  if (options.plan && named !== undefined)
    throw new UsageError('Name a task or pass --plan, not both. To name a project, use --project.');
  const opened = await openProject(options);
  if (options.plan) return showPlan(opened);
  const task = await readTask(opened, named);
  const { model, unpricedTokens } = opened.project;
  print(task, () => describeTask(task, model?.provider === 'fake', unpricedTokens > 0));
}

async function showPlan({ client, project }: OpenProject): Promise<void> {
  const { id } = project;
  const { draftPlan } = await client.call('getWorkflow', { id });
  const specs = draftPlan?.tasks ?? (await client.all('listTasks', { id })).map(({ spec }) => spec);
  tellIfSimulated(project);
  print(
    specs,
    specs.map(describeSpec).join('\n\n') || `There is no plan yet. ${projectStanding(project)}`,
  );
}

const partsOf = (spec: TaskSpec) => ({
  Instructions: spec.instructions,
  Steps: bullets(spec.steps.map(({ id, instruction }) => `${id}: ${instruction}`)),
  'Acceptance criteria': bullets(spec.acceptanceCriteria),
});

const titled = (parts: Record<string, string | null>) =>
  Object.entries(parts).flatMap(([title, text]) =>
    text ? [`${title}\n${indent(text.trimEnd())}`] : [],
  );

function describeSpec(spec: TaskSpec): string {
  const parts = titled({ ...partsOf(spec), 'Depends on': spec.dependsOn.join(', ') });
  return [`${spec.id}: ${spec.title}`, ...parts.map((part) => indent(part))].join('\n');
}

const bullets = (items: string[]) =>
  items.map((item) => `- ${indent(item).trimStart()}`).join('\n');

function describeTask(task: TaskView, fakeModel: boolean, unpriced: boolean): string {
  const { spec, verification, issue, pullRequest: pull } = task;
  const spent = `${dollars(task.spentUsd)}${unpriced ? ', leaving out calls of unknown price' : ''}`;
  const facts = Object.entries({
    Status: stateOf(task),
    'Reverted by': task.revertedBy,
    'Waiting for': awaited(task.waitingFor),
    'Last activity': task.needsAttention && task.lastActivityAt,
    Agent: task.agent,
    Attempts: task.attempts,
    'Depends on': task.dependsOn.join(', '),
    Phase: spec.phase,
    Milestone: spec.milestone,
    Requirements: spec.requirements.join(', '),
    Repo: spec.repo,
    Issue: issue && `#${issue.number} ${issue.url}`,
    'Pull request': pull && `#${pull.number} (${pull.state}) ${pull.url}`,
    Branch: task.branch,
    'Lands on': task.targets.join(', then '),
    Workspace: task.workspace,
    Commit: task.commit,
    Started: task.startedAt,
    Completed: task.completedAt,
    Spent: task.attempts > 0 && spent,
  }).flatMap(([label, value]) => (value ? [[label, value]] : []));

  const sections = titled({
    ...partsOf(spec),
    Studies: task.design && describeDesign(task.design),
    Summary: task.summary,
    Caveats: bullets(task.caveats),
    Verification: verification && `${verification.outcome}\n${verification.output}`,
    [fakeModel ? 'Reviews (by the fake model)' : 'Reviews']: bullets(
      task.reviews.map(describeReview),
    ),
    Specialists: specialists(task.specialists)
      .flatMap((each) => paragraph(each))
      .join('\n'),
    Notes: bullets(task.notes.map(({ author, text }) => `${author}: ${text}`)),
  });

  return [`${task.id}: ${task.title}`, table(facts), ...sections].join('\n\n');
}

function describeDesign({ studies, points, chosen, recommended, surfaces }: DesignView): string {
  const described = studies.map(({ id, name, summary, answers }) => {
    const mark = id === chosen ? ' (chosen)' : id === recommended ? ' (recommended)' : '';
    const lines = points.map((point, at) => `${point}: ${answers[at]}`);
    return [`${id}: ${name}${mark}`, summary, ...lines].join('\n');
  });
  const shown = surfaces.map(({ surface, status, note }) =>
    `${surface}: ${status}. ${note}`.trim(),
  );
  return bullets([...described, ...shown]);
}

function describeReview({ approved, summary, criteria, findings, edits = [] }: Review): string {
  const unmet = criteria.filter(({ met }) => !met);
  return [
    `${approved ? 'Approved' : 'Sent back'}: ${summary}`,
    ...unmet.map(({ criterion, evidence }) => `Not met: ${criterion} (${evidence})`),
    ...edits.flatMap(({ path, reason, justified }) =>
      justified ? `Edited ${path}: ${reason}` : [],
    ),
    ...findings.map((finding) => `To change: ${finding}`),
  ].join('\n');
}
