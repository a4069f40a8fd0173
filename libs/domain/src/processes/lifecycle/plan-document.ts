import { Plan, programOf, Survey, testerOf } from '@bloom/contracts';
import { currentNode } from '@bloom/workflow';
import { bullets, code, count, oneLine, paragraphs, section, some } from '../../kernel/wording.ts';
import { forecast } from '../../records/budget/forecast.ts';
import { rememberedCommands } from '../../records/memory/memory.ts';
import { renderTask } from '../../records/plan/documents.ts';
import { addressOf, hasForge, mainRepo, mainTarget } from '../../records/project/state.ts';
import { describeRedBase } from '../../work/bases/describe.ts';
import { findBase } from '../../work/bases/state.ts';
import type { Work } from '../../work/history/state.ts';
import type { WithAcceptance } from '../acceptance/state.ts';
import { hasAcceptance } from '../acceptance/views.ts';

/** The plan, and all that approving it sets off. */
export function renderPlan(state: WithAcceptance, plan: Plan): string {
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
    describePreflight(state),
    `## If you approve\n\n${bullets(consequences(state, plan))}`,
  );
}

/** Whether the lifecycle stands where a person is shown a plan. */
export function showsPlan({ runs: { lifecycle: run } }: Work): boolean {
  const node = currentNode(run ?? null);
  return node?.type === 'human' && Plan.safeParse(run?.channels[node.show ?? '']).success;
}

function describePreflight(state: Work): string | undefined {
  const repo = mainRepo(state);
  if (!repo) return;
  const branch = mainTarget(repo);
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
  const { defaultAgent, maxAgents } = state.settings;
  const simulated = programOf(state.settings, defaultAgent)?.kind === 'simulator';
  const lines = [
    `${defaultAgent} does the work${simulated ? ' (simulated: no real agent runs)' : ''}, up to ${count(maxAgents, 'task')} at once.`,
  ];
  const repo = mainRepo(state);
  if (repo) {
    const command = (name: 'setup' | 'verify') => {
      const text = repo[name] ?? plan[name];
      const hasPassed = rememberedCommands(state)[name] === text;
      const origin = hasPassed ? 'it passed in an earlier project' : 'proposed by this plan';
      return text && `${code(text)} (${repo[name] ? 'your setting' : origin})`;
    };
    const [setup, verify] = [command('setup'), command('verify')];
    lines.push(
      `The branch ${code(mainTarget(repo))} of ${addressOf(repo)} moves as each task is merged.`,
    );
    if (state.settings.merge === 'manual') lines.push('You are asked before each merge.');
    if (hasForge(repo)) lines.push('Each task gets an issue and a pull request there.');
    if (setup) lines.push(`${setup} runs in each new workspace.`);
    lines.push(verify ? `${verify} must pass before each merge.` : 'No command verifies the work.');
  }
  const survey = Survey.safeParse(state.runs.lifecycle?.channels.survey).data;
  if (repo) lines.push(...describeCopies(repo.copy, survey?.copies));
  if (survey?.uncommittedCount) {
    const files = some(survey.uncommitted.map(code), 10, survey.uncommittedCount);
    lines.push(`Agents will not see what you have not committed: ${files}.`);
  }
  const testings = hasAcceptance(state) && testerOf(state.settings) ? testingsIn(plan) : 0;
  return [...lines, describeAcceptance(state), forecast(state, plan.tasks.length, testings)];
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
