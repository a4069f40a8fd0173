import type { RuntimeName } from '@bloom/contracts';
import { builtinRuntime } from './builtin.ts';
import { pilotRuntime } from './pilot.ts';
import type { Runtime, RuntimeContext } from './runtime.ts';

const runtimes: Record<RuntimeName, (context: RuntimeContext) => Runtime> = {
  builtin: builtinRuntime,
  openclaw_pilot: pilotRuntime,
};

export const openRuntime = (context: RuntimeContext) =>
  runtimes[context.env.BLOOM_ORCHESTRATION_RUNTIME](context);
