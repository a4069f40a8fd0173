import { existsSync } from 'node:fs';
import { engineerFor } from '@bloom/agents';
import { programOf } from '@bloom/contracts';
import { connectLog, countDeadLetters, messageOf, requireRoom } from '@bloom/event-log';
import { git, gitProblem } from '@bloom/git';
import { claudeCodePayer, gatewayOf, NO_GATEWAY, type Payer } from '@bloom/llm';
import { findNatsServer, howToInstall, runningNatsUrl } from '@bloom/nats-server';
import {
  type Environment,
  homeLayout,
  loadConfig,
  natsAccess,
  natsHosts,
  OLDEST_NATS,
  startUpProblems,
  unknownVariables,
} from '@bloom/settings';
import { pino } from 'pino';
import { checkChat } from '../accounts/check.ts';
import { connectIfRunning } from '../client/index.ts';
import { checkGitHub } from '../github/check.ts';
import { counted } from '../terminal/text.ts';
import { checkModels } from './model-check.ts';
import { checkBlender, checkFigma, checkSkills } from './design-checks.ts';
import { natsSearch } from './nats.ts';
import { checkNetwork } from './network-check.ts';
import { checkSandbox } from './sandbox.ts';

export interface Finding {
  /** A `problem` stops Bloom, or every agent, from running. A `warning` limits what it can do or promise. */
  status: 'ok' | 'warning' | 'problem';
  detail: string;
}

const finding = (status: Finding['status']) => (detail: string) => ({ status, detail });
const [ok, warning, problem] = [finding('ok'), finding('warning'), finding('problem')];

const configHere = (env: Environment) => loadConfig({ cwd: process.cwd(), env });

/** For the checks that only consult the config: a bad file is the `config` check's to report. */
function configIfValid(env: Environment) {
  try {
    return configHere(env);
  } catch {
    return null;
  }
}

const WHO_PAYS: Record<Payer['kind'], string> = {
  key: 'The API key pays for its work, by the token.',
  bedrock: 'Your AWS account pays, through Bedrock.',
  vertex: 'Your Google Cloud project pays, through Vertex AI.',
  'oauth-token': 'The subscription of CLAUDE_CODE_OAUTH_TOKEN pays, from its own allowance.',
  subscription: 'Your Claude Code sign-in pays, from its own allowance.',
  'console-key': 'Your Console sign-in pays, by the token.',
  'console-profile': 'Your Console sign-in pays, by the token.',
};

/** What `bloom doctor` looks at. A check that throws has found a problem. */
export const checks: Record<string, (env: Environment) => Finding | Promise<Finding>> = {
  node() {
    const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
    if (major > 20 || (major === 20 && minor >= 19)) return ok(process.versions.node);
    return problem(`${process.versions.node} is too old. Install Node 20.19 or later.`);
  },

  async git() {
    const wrong = await gitProblem();
    return wrong ? problem(wrong) : ok((await git('/', ['--version'])).replace('git version ', ''));
  },

  async 'nats-server'(env) {
    if (env.BLOOM_NATS_URL) {
      const host = natsHosts(env.BLOOM_NATS_URL);
      return ok(`Your own, at ${host}. It outlasts a power cut only with sync_interval: always.`);
    }
    const program = await findNatsServer(natsSearch(env));
    if (!program) {
      const { automatic, text } = howToInstall();
      return (automatic ? warning : problem)(`None of ${OLDEST_NATS} or later was found. ${text}`);
    }
    return ok(`${program.version} at ${program.path}; every write is synced to disk.`);
  },

  sandbox: checkSandbox,

  config(env) {
    const { root, warnings } = configHere(env);
    if (warnings.length > 0) return warning(warnings.join('\n'));
    return ok(root ? `Valid, with the root at ${root}.` : 'Valid. This folder is in no root.');
  },

  model: (env) => checkModels(env, configIfValid(env)),

  runtime(env) {
    if (env.BLOOM_ORCHESTRATION_RUNTIME === 'builtin') return ok('builtin.');
    if (!gatewayOf(env)) return warning(NO_GATEWAY);
    return ok('openclaw_pilot. `bloom runtime readiness` checks its gateway.');
  },

  async 'claude-code'(env) {
    const payer = await claudeCodePayer(env);
    if (payer?.kind === 'key' && payer.variable === 'ANTHROPIC_AUTH_TOKEN') {
      return ok('ANTHROPIC_AUTH_TOKEN pays for its work.');
    }
    if (payer) return ok(WHO_PAYS[payer.kind]);
    const settings = configIfValid(env)?.settings;
    if (settings && programOf(settings, settings.defaultAgent)?.kind !== 'claude-code') {
      return ok(`Not signed in, and not needed: the default agent is ${settings.defaultAgent}.`);
    }
    return warning('Nothing pays for it. Set ANTHROPIC_API_KEY, or run `claude auth login`.');
  },

  async agents(env) {
    const settings = configIfValid(env)?.settings;
    if (!settings) return ok('Not looked at, as the config is not valid.');
    const names = [...new Set([settings.defaultAgent, ...Object.keys(settings.agents)])];
    const faults = [];
    for (const name of names) {
      const program = programOf(settings, name);
      // Claude Code comes with Bloom, and the check above says who pays for it.
      if (!program || program.kind === 'claude-code') continue;
      const fault = await engineerFor(program, env).problem();
      if (fault) faults.push(`${name}: ${fault}`);
    }
    return faults.length > 0
      ? warning(faults.join('\n'))
      : ok(`No program is missing for ${names.join(', ')}.`);
  },

  github: (env) =>
    checkGitHub(env, configIfValid(env)?.repos.flatMap(({ github }) => github ?? []) ?? []),

  chat: checkChat,

  network: checkNetwork,

  skills: checkSkills,
  figma: (env) => checkFigma(env, configIfValid(env)?.settings.designSurfaces ?? []),
  blender: (env) => checkBlender(env, configIfValid(env)?.settings.designSurfaces ?? []),

  async server(env) {
    const client = connectIfRunning(env);
    if (!client) return ok('Not running. The first command that needs it starts it.');
    const signal = AbortSignal.timeout(15_000);
    await client.call('listProjects', { query: { limit: 1 }, patienceMs: 0, signal });
    return ok(`Answering at ${client.locate().url}.`);
  },

  async disk(env) {
    if (!existsSync(env.BLOOM_HOME)) return ok('Not looked at, as there is no BLOOM_HOME yet.');
    return requireRoom(env).then(
      () => ok(`It has more than the ${env.BLOOM_MIN_FREE_MB} MB free that Bloom keeps.`),
      (error: unknown) => warning(messageOf(error)),
    );
  },

  variables() {
    const problems = startUpProblems(process.env);
    const all = [...problems, ...unknownVariables(process.env)].join('\n');
    return all ? (problems.length > 0 ? problem : warning)(all) : ok('All are known.');
  },

  async 'dead letters'(env) {
    const url = env.BLOOM_NATS_URL ?? runningNatsUrl(homeLayout(env.BLOOM_HOME).nats);
    if (!url) return ok('Not looked at, as no Bloom runs here.');
    const [logger, signal] = [pino({ level: 'silent' }), AbortSignal.timeout(3000)];
    const log = await connectLog({ ...natsAccess(env, url), name: 'doctor', logger, signal }).catch(
      (cause: unknown) => {
        throw new Error(`Cannot connect to NATS at ${natsHosts(url)}.`, { cause });
      },
    );
    const count = await countDeadLetters(log).finally(() => log.close());
    if (count === 0) return ok('None.');
    return warning(
      `${counted(count, 'message')} could not be handled. \`bloom dead-letters\` says why.`,
    );
  },
};
