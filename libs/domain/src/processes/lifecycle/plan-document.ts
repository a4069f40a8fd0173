import { Plan, type Repo, Survey, testerOf } from '@bloom/contracts';
import { currentNode } from '@bloom/workflow';
import { bullets, code, count, oneLine, paragraphs, section, some } from '../../kernel/wording.ts';
import { describeSpend, forecast } from '../../records/budget/forecast.ts';
import { costsOfTasks } from '../../work/tasks/costs.ts';
import { rememberedCommands } from '../../records/memory/memory.ts';
import { renderTask } from '../../records/plan/documents.ts';
import {
  addressOf,
  featureOf,
  hasForge,
  mainRepo,
  mainTarget,
  workBranch,
} from '../../records/project/state.ts';
import { describeRedBase } from '../../work/bases/describe.ts';
import { findBase } from '../../work/bases/state.ts';
import type { Work } from '../../work/history/state.ts';
import type { WithAcceptance } from '../acceptance/state.ts';
import { hasAcceptance } from '../acceptance/views.ts';
import { actionOf } from '../runs/runs.ts';
import { describeWhoWorks, tasksForAgents } from './who-works.ts';

/** The plan, and all that approving it sets off. */
export function renderPlan(state: WithAcceptance, plan: Plan): string {
  const approving = paragraphs(
    describePreflight(state),
    `## If you approve\n\n${bullets(consequences(state, plan))}`,
  );
  const [fix] = shownChannel(state) === 'fix' ? plan.tasks : [];
  if (fix)
    return paragraphs(
      `# Fix: ${fix.title}`,
      bullets(fix.acceptanceCriteria.map(oneLine)),
      approving,
    );
  const listOf = (tasks: Plan['tasks']) => tasks.map(renderTask).join('\n');
  const loose = plan.tasks.filter(
    (task) => !plan.milestones.some(({ id }) => id === task.milestone),
  );
  return paragraphs(
    `# Plan: ${count(plan.tasks.length, 'task')}`,
    plan.summary.trim(),
    ...plan.milestones.flatMap(({ id, title, goal }) => [
      `## ${oneLine(title)}`,
      goal.trim(),
      listOf(plan.tasks.filter(({ milestone }) => milestone === id)),
    ]),
    section('## Other tasks', listOf(loose)),
    approving,
  );
}

function shownChannel({ runs }: Work): string | undefined {
  const node = currentNode(runs.lifecycle ?? null);
  return node?.type === 'human' ? node.show : undefined;
}

/** The plan that a person is shown where the lifecycle stands, which may be that of a small fix. */
export const shownPlan = (state: Work) =>
  Plan.safeParse(state.runs.lifecycle?.channels[shownChannel(state) ?? '']).data;

export const showsPlan = (state: Work) => shownPlan(state) !== undefined;

/** What a plan can be answered with, beyond yes and no: the other way to deliver it, or a PRD after all. */
export function otherChoices(state: Work): string[] {
  if (!showsPlan(state) || state.plan.approved || !mainRepo(state)) return [];
  if (shownChannel(state) !== 'fix')
    return [state.settings.deliver === 'tasks' ? 'feature' : 'tasks'];
  const nodes = Object.values(state.runs.lifecycle?.graph.nodes ?? {});
  return nodes.some((node) => actionOf(node) === 'write_prd') ? ['PRD'] : [];
}

function describeDelivery(state: Work, repo: Repo): string[] {
  const target = `The branch ${code(mainTarget(repo))} of ${addressOf(repo)}`;
  const { deliver, merge } = state.settings;
  const isFix = shownChannel(state) === 'fix';
  const mayChoose = !isFix && otherChoices(state).length > 0;
  const lines =
    deliver === 'feature' && !isFix
      ? [
          `${target} moves once, when the whole feature has passed. Until then the tasks gather on ${code(featureOf(state, repo.name)?.branch ?? 'a branch of their own')}.`,
          mayChoose && 'Answer "tasks" to approve, and have each task land as soon as it is ready.',
          merge === 'manual' && 'You are asked before it lands.',
          hasForge(repo) && 'Each task gets an issue there, and the feature one pull request.',
        ]
      : [
          `${target} moves as ${isFix ? 'the fix' : 'each task'} is merged.`,
          mayChoose &&
            'Answer "feature" to approve, and have all the tasks land together, as one change.',
          merge === 'manual' && 'You are asked before each merge.',
          hasForge(repo) && `${isFix ? 'It' : 'Each task'} gets an issue and a pull request there.`,
        ];
  return lines.filter((line) => line !== false);
}

function describePreflight(state: Work): string | undefined {
  const repo = mainRepo(state);
  if (!repo) return;
  const branch = workBranch(state, repo);
  const { verification } = findBase(state, { repo: repo.name, branch });
  if (!verification) return;
  const at = `${code(branch)} (${verification.commit.slice(0, 8)})`;
  const result = {
    passed: `The commands below pass on ${at} as it stands.`,
    flaky: `The commands below failed on ${at}, and then passed on the same code: they are flaky.`,
    empty: `${code(branch)} holds no code yet, so there was nothing to run.`,
    failed: paragraphs(
      describeRedBase(branch, repo.name, verification),
      'If you approve, you are asked what to do about that before any agent starts.',
    ),
  }[verification.outcome];
  return `## Preflight\n\n${result}`;
}

function consequences(state: WithAcceptance, plan: Plan): string[] {
  const atOnce = `up to ${count(state.settings.maxAgents, 'task')} at once`;
  const pace = shownChannel(state) === 'fix' ? 'as one task' : atOnce;
  const lines = describeWhoWorks(state, plan.tasks, pace);
  const repo = mainRepo(state);
  if (repo) {
    const command = (name: 'setup' | 'verify') => {
      const text = repo[name] ?? plan[name];
      const hasPassed = rememberedCommands(state)[name] === text;
      const origin = hasPassed ? 'it passed in an earlier project' : 'proposed by this plan';
      return text && `${code(text)} (${repo[name] ? 'your setting' : origin})`;
    };
    const [setup, verify] = [command('setup'), command('verify')];
    lines.push(...describeDelivery(state, repo));
    if (setup) lines.push(`${setup} runs in each new workspace.`);
    lines.push(verify ? `${verify} must pass before each merge.` : 'No command verifies the work.');
    if (verify && plan.tasks.some(({ failsFirst }) => failsFirst))
      lines.push(
        'The engineer first writes a test, and Bloom confirms that it fails without the fix.',
      );
  }
  const survey = Survey.safeParse(state.runs.lifecycle?.channels.survey).data;
  if (repo) lines.push(...describeCopies(repo.copy, survey?.copies));
  if (survey?.uncommittedCount) {
    const files = some(survey.uncommitted.map(code), 10, survey.uncommittedCount);
    lines.push(`Agents will not see what you have not committed: ${files}.`);
  }
  if (shownChannel(state) === 'fix') return [...lines, describeSpend(state)];
  const testings = hasAcceptance(state) && testerOf(state.settings) ? testingsIn(plan) : 0;
  const paid = tasksForAgents(state, plan.tasks).length;
  const cost =
    paid > 0 ? forecast(state, costsOfTasks(state), paid, testings) : describeSpend(state);
  return [...lines, describeAcceptance(state), cost];
}

/** One for each milestone that holds the last task of some requirement. */
function testingsIn({ tasks, milestones }: Plan): number {
  const last = new Map<string, number>();
  for (const { requirements, milestone } of tasks) {
    const at = milestones.findIndex(({ id }) => id === milestone);
    for (const id of requirements) last.set(id, Math.max(at, last.get(id) ?? -1));
  }
  return Math.max(1, new Set(last.values()).size);
}

function describeAcceptance(state: WithAcceptance): string {
  const { settings } = state;
  const tester = testerOf(settings);
  const outcome = 'so every requirement will be reported as unproven.';
  if (!hasAcceptance(state)) return `This lifecycle has no \`testing\` node, ${outcome}`;
  if (!tester) return `No agent tests the result, ${outcome} The setting \`tester\` names one.`;
  const simulated = tester.program.kind === 'simulator' ? ' (simulated)' : '';
  return `${tester.name}${simulated} then uses the result and writes a check for each requirement, which Bloom runs. A failure gets up to ${count(settings.maxAcceptanceRounds, 'round')} of fixes before you are asked.`;
}

function describeCopies(copy: string[] | undefined, found: Survey['copies']): string[] {
  if (JSON.stringify(copy) !== JSON.stringify(found?.copy)) {
    const chosen = copy?.map(code).join(', ') ?? 'the env files for development and tests';
    return [`Of your ignored files, agents get a copy of: ${chosen || 'none'}.`];
  }
  if (!found) return [];
  const { copied, copiedCount, withheld, withheldCount } = found;
  return [
    copiedCount > 0 && `Agents get a copy of ${some(copied.map(code), 50, copiedCount)}.`,
    withheldCount > 0 &&
      `Agents do not get ${some(withheld.map(code), 10, withheldCount)}. The setting \`copy\` chooses.`,
  ].filter((line) => line !== false);
}
