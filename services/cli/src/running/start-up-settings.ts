import {
  type Environment,
  loadConfig,
  readEnvironment,
  SettingsError,
  startUpProblems,
  unknownVariables,
  wrongVariables,
} from '@bloom/settings';
import { loadSkills } from '@bloom/skills';
import type { ServiceName } from './services.ts';

const NO_NATS =
  'Set BLOOM_NATS_URL to the NATS server that the services share. ' +
  'To run all of Bloom on this machine, use `bloom up`.';

/** Throws one `SettingsError` that names all that is wrong. With no `service`, it is for all six. */
export function startUpSettings(source: NodeJS.ProcessEnv, service?: ServiceName): Environment {
  const runs = (name: ServiceName) => (service ?? name) === name;
  const problems = startUpProblems(source, runs);
  if (service && !source.BLOOM_NATS_URL) problems.push(NO_NATS);

  function checked<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof SettingsError)) throw error;
      problems.push(...error.problems);
    }
  }
  const env = checked(() => readEnvironment(source));
  const { BLOOM_HOME, BLOOM_AGENT_SKILLS } = source;
  if (runs('agent-runner') && !problems.some((problem) => problem.startsWith('BLOOM_HOME'))) {
    checked(() => loadSkills(readEnvironment({ BLOOM_HOME, BLOOM_AGENT_SKILLS })));
  }
  // Not under `bloom up`, where a root's file may hold the agent that the user's file names.
  if (service === 'ingress') {
    // The time zone has been checked above.
    const own = { ...(env ?? readEnvironment({ BLOOM_HOME })), BLOOM_TIMEZONE: undefined };
    const readDefaults = () => loadConfig({ cwd: null, env: own });
    if (problems.length > 0) checked(readDefaults);
    else readDefaults();
  }
  if (env && problems.length === 0) return env;
  // A slip in a name may be why a setting is missing.
  throw wrongVariables([...problems, ...unknownVariables(source)]);
}
