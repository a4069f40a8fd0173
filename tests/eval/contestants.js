// Each contestant builds a case in `repo`, and gives `{result, ended, usd, reported?, detail?}`.
// `result` is where its work is, and `reported` what it claims of each requirement.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { claudeBinary, NO_BINARY } from '../../libs/llm/src/claude-code/binary.ts';
import { openBloom } from './bloom.js';
import { confine } from './confine.js';
import { GIT_IDENTITY } from './repos.js';

const Report = z.object({
  requirements: z.array(z.object({ id: z.string(), text: z.string(), status: z.string() })),
});
const ClaudeResult = z.object({
  is_error: z.boolean(),
  subtype: z.string(),
  result: z.string().optional(),
  total_cost_usd: z.number(),
});

function ownHome(folder) {
  const HOME = join(folder, 'user');
  mkdirSync(HOME, { recursive: true });
  writeFileSync(
    join(HOME, '.gitconfig'),
    `[user]\nname = ${GIT_IDENTITY.GIT_AUTHOR_NAME}\nemail = ${GIT_IDENTITY.GIT_AUTHOR_EMAIL}\n`,
  );
  return HOME;
}

/** A Bloom with none of the user's settings, which runs nothing outside its sandbox. */
export const openCleanBloom = ({ program, natsServer, folder, env }, config) =>
  openBloom(program, folder, {
    env: {
      ...env,
      HOME: ownHome(folder),
      BLOOM_SANDBOX: 'required',
      BLOOM_NATS_SERVER: natsServer,
    },
    config,
  });

async function runBloom(evalCase, repo, setting) {
  const { model, budgetUsd, minutes, isByFile, signal } = setting;
  const patience = isByFile && { stall_minutes: minutes, task_timeout_minutes: minutes };
  const bloom = openCleanBloom(setting, { model, budget_usd: budgetUsd, ...patience });
  try {
    const project = await bloom.build(evalCase, ['--repo', repo], {
      timeout: minutes * 60_000,
      signal,
    });
    const { total } = await bloom.json(['cost', project.id]);
    const [question] = await bloom.json(['questions', '--project', project.id]);
    const stop = project.timedOut ? 'out of time' : question ? 'at a question' : project.status;
    const report = await bloom
      .json(['report', project.id])
      .then(Report.parse)
      .catch((error) => ({ problem: error.message }));
    return {
      result: project.repos[0],
      ended: project.status === 'done' ? 'done' : stop,
      usd: total.unpricedTokens > 0 ? null : total.usd,
      reported: report.requirements,
      detail: [project.status !== 'done' && (question?.text ?? project.waitingFor), report.problem]
        .filter(Boolean)
        .join('\n'),
    };
  } finally {
    await bloom.run(['down']);
  }
}

/** Runs a command where bare Claude Code runs: with its repo, a HOME and the network. */
export function runAsClaude(command, repo, { folder, env }, options = {}) {
  const HOME = ownHome(folder);
  const [program, ...args] = confine(command, { write: [repo, HOME], network: true });
  return execa(program, args, {
    env: { ...env, HOME },
    extendEnv: false,
    input: '',
    reject: false,
    ...options,
  });
}

async function runClaude({ idea }, repo, setting) {
  const { model, budgetUsd, minutes, signal, folder } = setting;
  const binary = claudeBinary();
  if (!binary) throw new Error(NO_BINARY);
  const { stdout, stderr, timedOut } = await runAsClaude(
    [
      binary,
      '--print',
      '--dangerously-skip-permissions',
      ...['--output-format', 'json', '--model', model, '--max-budget-usd', String(budgetUsd)],
    ],
    repo,
    setting,
    {
      input: `Build this in the repo. Nobody can answer questions.\n\n${idea}`,
      timeout: minutes * 60_000,
      cancelSignal: signal,
    },
  );
  writeFileSync(join(folder, 'claude.log'), `${stdout}\n${stderr}\n`);
  // What it left uncommitted counts. The repo's hooks and config are now its own, so git is confined too.
  for (const args of [
    ['add', '--all'],
    ['commit', '--no-verify', '--allow-empty', '--message', 'Keep what was left'],
  ]) {
    await runAsClaude(['git', ...args], repo, setting, { reject: true });
  }
  const result = { path: repo };
  if (!stdout.startsWith('{'))
    return { result, ended: timedOut ? 'out of time' : 'failed', usd: null, detail: stderr };
  const said = ClaudeResult.parse(JSON.parse(stdout));
  return {
    result,
    ended: said.is_error ? 'failed' : 'done',
    usd: said.total_cost_usd,
    detail: said.is_error ? (said.result ?? said.subtype) : '',
  };
}

export const CONTESTANTS = { bloom: runBloom, claude: runClaude };
