import { type HostInput, type HostResult, JobFailure } from '@bloom/contracts';
import { resolveProvider } from '@bloom/llm';
import { runnerFor } from './credentials.ts';
import { sandboxRequired } from './places/sandbox.ts';
import type { Runner } from './runner.ts';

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
  const warnings = [];
  if (support?.problem && runner.env.BLOOM_SANDBOX === 'required') {
    problems.push(sandboxRequired(support.problem));
  } else if (support?.problem) {
    warnings.push(`Agents, setup and verify can reach all your files. ${support.problem}`);
  }
  const runtime = runner.env.BLOOM_ORCHESTRATION_RUNTIME;
  return { provider, providerProblem: problem, problems, warnings, runtime };
}
