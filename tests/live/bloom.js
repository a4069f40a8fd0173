import { copyFileSync, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { openBloom } from '../eval/bloom.js';

/** These would join the run to the user's own Bloom, or hand its work to their colleagues. */
const NOT_INHERITED =
  /^BLOOM_(URL|TOKEN|HOST|PROJECT|NATS_URL|DATABASE_URL|PUBLIC_URL|COLLABORATORS|SPECIALIST_REVIEWERS|CLIENT_APPROVAL_KINDS|OIDC_\w+|\w+_WEBHOOK_SECRET)$/;

/** A Bloom of the run's own in `folder`, with the user's keys and their choice of model and agent. */
export function openLiveBloom(program, folder, budgetUsd) {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const config = {
    budget_usd: budgetUsd,
    budget_tokens: 2_000_000,
    merge: 'auto',
    review: 'product-owner',
    collaborators: [],
    specialists: [],
  };
  const bloom = openBloom(program, folder, { env: Object.fromEntries(inherited), config });
  const own = join(process.env.BLOOM_HOME || join(homedir(), '.bloom'), 'config.yaml');
  if (existsSync(own)) copyFileSync(own, join(bloom.home, 'config.yaml'));
  return bloom;
}
