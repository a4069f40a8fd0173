import { type HostInput, type HostResult, JobFailure } from '@bloom/contracts';
import { resolveProvider } from '@bloom/llm';
import { runsUnconfined } from '@bloom/sandbox';
import { runnerFor } from './credentials.ts';
import { refusalToRun } from './places/unconfined.ts';
import type { Runner } from './runner.ts';

const ONLY_THE_DEMO =
  "There is no sandbox here. The demo needs none, as it runs only Bloom's own code. Before you start a real agent, `bloom doctor` says what to do.";

export async function readiness(
  shared: Runner,
  input: HostInput<'Readiness'>,
): Promise<HostResult<'Readiness'>> {
  let runner: Runner;
  try {
    runner = await runnerFor(shared, input.holder);
  } catch (error) {
    if (!(error instanceof JobFailure)) throw error;
    const { message } = error;
    return { provider: null, providerProblem: message, problems: [message], warnings: [] };
  }
  const [{ provider, problem }, support, ofAgents] = await Promise.all([
    resolveProvider(input.provider, runner.env),
    runner.sandboxSupport(),
    Promise.all(Object.values(input.agents).map((program) => runner.engineer(program).problem())),
  ]);
  const problems = [...new Set(ofAgents.flatMap((found) => found ?? []))];
  for (const other of provider && provider !== 'fake' ? (input.others ?? []) : []) {
    const missing = (await resolveProvider(other, runner.env)).problem;
    if (missing) problems.push(`A role under \`models\` uses ${other}. ${missing}`);
  }
  const warnings: string[] = [];
  if (support?.problem) {
    const refusal = refusalToRun(runner, support.problem);
    const agents = Object.values(input.agents);
    const isSimulated = provider === 'fake' && agents.every(({ kind }) => kind === 'simulator');
    if (!refusal) warnings.push(runsUnconfined(support.problem));
    else if (runner.env.BLOOM_SANDBOX === 'required') problems.push(refusal);
    else if (input.isDemo && isSimulated) warnings.push(ONLY_THE_DEMO);
    // A plan can be read and written with no sandbox.
    else (agents.length > 0 ? problems : warnings).push(refusal);
  }
  const runtime = runner.env.BLOOM_ORCHESTRATION_RUNTIME;
  return { provider, providerProblem: problem, problems, warnings, runtime };
}
