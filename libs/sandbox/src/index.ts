export { type Host, surveyHost } from './host.ts';
export { endProcess, identify, isRunning, ProcessIdentity } from './processes/identity.ts';
export { endRecordedTrees } from './processes/trees.ts';
export { type Redact, redactor, secretsIn, secretsInEnvFile, variablesIn } from './redaction.ts';
export { type Program, Sandbox, type SandboxOptions } from './sandbox.ts';
export { type SandboxSupport, sandboxSupport } from './support.ts';
export { shellWord } from './toolchain/part.ts';
export { registrySecrets } from './toolchain/registries/registries.ts';
export { isWithin, upwardsFrom } from './view/paths.ts';
