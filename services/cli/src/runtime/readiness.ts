import { readEnvironment } from '@bloom/settings';
import { connect } from '../client/index.ts';
import { printFindings } from '../running/findings.ts';

/** It is the running Bloom that is checked, with the variables that it was started with. */
export async function readiness(): Promise<void> {
  const env = readEnvironment();
  const { runtime, checks } = await (await connect(env)).call('getRuntimeReadiness', {});
  const wanted = process.env.BLOOM_ORCHESTRATION_RUNTIME;
  if (wanted && wanted !== runtime) {
    const detail = `It asks for ${wanted}, but the running Bloom has ${runtime}. Restart Bloom from here with \`bloom down\` and \`bloom up --detach\`.`;
    checks.unshift({ name: 'this shell', status: 'problem', detail });
  }
  printFindings(checks, { runtime });
}
