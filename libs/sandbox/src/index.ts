export {
  hasUnpackedBubblewrap,
  obtainBubblewrap,
  willUnpackBubblewrap,
} from './bubblewrap/program.ts';
export * from './consent.ts';
export { copyChoice } from './copies/choice.ts';
export { type Copies, LARGEST_COPY_BYTES, listCopies } from './copies/listing.ts';
export { pathsIn, readText } from './files.ts';
export { atPath } from './home-files.ts';
export { type Host, surveyHost } from './host.ts';
export type { Connection } from './network/connection.ts';
export { Network } from './network/network.ts';
export type { Relay } from './network/relay.ts';
export { destinationsIn } from './network/rules.ts';
export type { RunningCommand } from './processes/commands.ts';
export { endProcess, identify, isRunning, ProcessIdentity } from './processes/identity.ts';
export { endRecordedTrees } from './processes/trees.ts';
export { type Redact, REDACTED, redactor, secretsIn, withoutUrlPasswords } from './redaction.ts';
export { type Program, Sandbox, type SandboxOptions } from './sandbox.ts';
export { readEnvFile, Secrets } from './secrets.ts';
export { type SandboxSupport, sandboxSupport } from './support.ts';
export { shellWord } from './toolchain/part.ts';
export {
  proxyVariables,
  registrySecrets,
  registryVariablesToGrant,
} from './toolchain/registries/registries.ts';
export { isWithin, upwardsFrom } from './view/paths.ts';
export { credentialPaths } from './view/system.ts';
