import { CHANNELS } from './chat.js';

/** What stands in the way of a live run. It starts nothing and calls no model. */
export async function whatIsMissing(bloom, env) {
  const { stdout, stderr } = await bloom.run(['doctor', '--json']);
  const { checks } = JSON.parse(stdout || '{}');
  if (!checks) return [stderr];
  const vital = [
    'model',
    'runtime',
    'claude-code',
    'chat',
    ...(env.BLOOM_LIVE_GITHUB_REPO ? ['github'] : []),
  ];
  const missing = checks
    .filter(({ name, status }) => status === 'problem' || (status !== 'ok' && vital.includes(name)))
    .map(({ name, detail }) => `${name}: ${detail}`);

  if (env.BLOOM_LIVE_GITHUB_REPO && !env.BLOOM_GITHUB_TOKEN) {
    missing.push('github: BLOOM_LIVE_GITHUB_REPO needs BLOOM_GITHUB_TOKEN.');
  }
  for (const { name, token, needs } of CHANNELS) {
    const lacking = env[token] ? needs.filter((variable) => !env[variable]) : [];
    if (lacking.length > 0)
      missing.push(`${name}: set ${lacking.join(' and ')}, or unset ${token}.`);
  }
  return missing;
}
