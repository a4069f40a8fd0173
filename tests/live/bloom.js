import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

/** These would join the run to the user's own Bloom, or hand its work to their colleagues. */
const NOT_INHERITED =
  /^BLOOM_(URL|TOKEN|HOST|PROJECT|NATS_URL|DATABASE_URL|PUBLIC_URL|COLLABORATORS|SPECIALIST_REVIEWERS|CLIENT_APPROVAL_KINDS|OIDC_\w+|\w+_WEBHOOK_SECRET)$/;

/** A Bloom of the run's own in `folder`, with the user's keys and their choice of model and agent. */
export function openBloom(program, folder, budgetUsd) {
  const [home, cwd] = [join(folder, 'home'), join(folder, 'root')];
  for (const each of [home, cwd]) mkdirSync(each);
  const own = join(process.env.BLOOM_HOME || join(homedir(), '.bloom'), 'config.yaml');
  if (existsSync(own)) copyFileSync(own, join(home, 'config.yaml'));
  const config = {
    budget_usd: budgetUsd,
    budget_tokens: 2_000_000,
    merge: 'auto',
    review: 'product-owner',
    collaborators: [],
    specialists: [],
  };
  writeFileSync(join(cwd, 'bloom.config.yaml'), JSON.stringify(config));

  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const env = { ...Object.fromEntries(inherited), BLOOM_HOME: home, BLOOM_PORT: '0' };
  const run = (args, options) =>
    execa(process.execPath, [program, ...args], {
      cwd,
      env,
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
      ...options,
    });

  async function json(args) {
    const { failed, stdout, stderr } = await run([...args, '--json']);
    if (failed) throw new Error(`bloom ${args[0]} failed: ${stderr}`);
    return JSON.parse(stdout);
  }
  return { run, json };
}
