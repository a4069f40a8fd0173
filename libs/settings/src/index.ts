export * from './config/clone-url.ts';
export * from './config/edit.ts';
export {
  choicesOfVariables,
  type Config,
  type ConfiguredRepo,
  loadConfig,
  type Origin,
  SETTING_VARIABLES,
  setUpFor,
} from './config/load.ts';
export * from './config/one-setting.ts';
export * from './config/repo-file.ts';
export * from './config/root.ts';
export { GIT_PROTOCOLS, type GitProtocol, RepoName } from './config/schema.ts';
export * from './environment.ts';
export * from './home.ts';
export { type NatsAccess, natsAccess, natsHosts, natsServers } from './nats.ts';
export * from './replace-file.ts';
export * from './start-up.ts';
export { loadYaml } from './yaml/document.ts';
export * from './yaml/edit.ts';
export * from './yaml/fields.ts';
export * from './yaml/problems.ts';
export * from './yaml/read.ts';
export * from './yaml/value.ts';
export { isNatsTooOld, OLDEST_NATS } from './nats-version.ts';
