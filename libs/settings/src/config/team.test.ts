import { join } from 'node:path';
import { expect, it } from 'vitest';
import { GitHubRepoName } from './clone-url.ts';
import { givenFiles } from './fixtures/files.ts';

const TEAM = [
  { name: 'claude-code', role: 'engineer', capacity: 4 },
  { name: 'octocat', role: 'designer', capacity: 1 },
];
const fromVariables = (variables) => givenFiles({ variables }).load();

it.each([
  'claude-code:engineer:4,octocat:designer',
  ' claude-code : Engineer : 4 , @octocat:designer,\n',
])('reads the collaborators in %j', (BLOOM_COLLABORATORS) => {
  expect(fromVariables({ BLOOM_COLLABORATORS }).settings.collaborators).toEqual(TEAM);
});

it('reads the team and the heartbeat from a file, and lets a variable replace a whole list', () => {
  const { load } = givenFiles({
    shared: `collaborators: [claude-code:engineer:4, octocat:designer]
specialists: architecture
checks_grace_seconds: 0
proactive: off
quiet_hours: 22:00 - 7:00
nudge_hours: 1.5
attention_hours: 8
digest_hours: 12
`,
    variables: { BLOOM_SPECIALIST_REVIEWERS: 'QA,security:octocat' },
  });

  expect(load().warnings).toEqual([]);
  expect(load().settings).toMatchObject({
    collaborators: TEAM,
    specialists: [{ role: 'qa' }, { role: 'security', login: 'octocat' }],
    ...{ checksGraceSeconds: 0, proactive: false, quietHours: '22:00-7:00' },
    ...{ nudgeHours: 1.5, attentionHours: 8, digestHours: 12 },
  });
});

it.each([
  ['BLOOM_COLLABORATORS', 'octocat', 'needs one of the roles engineer, designer, reviewer'],
  ['BLOOM_COLLABORATORS', ':engineer', "needs an agent's name or a GitHub login"],
  ['BLOOM_COLLABORATORS', 'octocat:engineer:0', 'needs a capacity from 1'],
  ['BLOOM_COLLABORATORS', 'a:engineer:1;b:engineer:2', 'with commas between entries'],
  ['BLOOM_COLLABORATORS', 'a:engineer,A:engineer:2', '"A:engineer:2" repeats'],
  ['BLOOM_COLLABORATORS', 'two words:engineer', 'neither an agent nor a GitHub login'],
  ['BLOOM_COLLABORATORS', 'codex:reviewer', 'only a person can be a reviewer'],
  ['BLOOM_COLLABORATORS', 'external:engineer', 'Make it the default_agent'],
  ['BLOOM_SPECIALIST_REVIEWERS', 'style', 'needs one of the roles architecture, security, qa'],
  ['BLOOM_SPECIALIST_REVIEWERS', 'qa:', 'has no GitHub login'],
  ['BLOOM_SPECIALIST_REVIEWERS', 'qa,qa:octocat', 'repeats'],
])('refuses %s=%s', (name, value, why) => {
  const load = () => fromVariables({ [name]: value });
  expect(load).toThrow(`${name}: `);
  expect(load).toThrow(why);
});

it('names the line of an entry that YAML takes for a mapping', () => {
  const { load } = givenFiles({ shared: 'max_agents: 2\ncollaborators:\n  - octocat: designer\n' });
  expect(load).toThrow(/yaml:[23].*no space after a colon/);
});

it("warns of a person whose name is nearly an agent's", () => {
  expect(fromVariables({ BLOOM_COLLABORATORS: 'claude-cod:engineer' }).warnings).toEqual([
    'BLOOM_COLLABORATORS: "claude-cod" is taken for a GitHub login. Did you mean "claude-code"?',
  ]);
});

it('clones a repo that names only its place on GitHub from that GitHub', () => {
  const shared = 'repos:\n  - { name: shop, github: acme/shop }\n';
  const { load, root } = givenFiles({
    shared,
    variables: { BLOOM_GITHUB_API_URL: 'https://git.example.com/api/v3' },
  });
  const path = join(root, 'repos/shop/shop.git');

  expect(load().repos).toEqual([
    { name: 'shop', github: 'acme/shop', url: 'https://git.example.com/acme/shop.git', path },
  ]);
  const [overSsh] = givenFiles({ shared: `${shared}git_protocol: ssh\n` }).load().repos;
  expect(overSsh.url).toBe('git@github.com:acme/shop.git');
});

it('takes a name on GitHub as people copy it, and no other address', () => {
  const nameIn = (text) => GitHubRepoName.safeParse(text).data;
  for (const start of [' ', 'github.com/', 'https://github.com/', 'git@github.com:']) {
    for (const end of ['', '/', '.git'])
      expect(nameIn(`${start}acme/shop${end}`)).toBe('acme/shop');
  }
  for (const text of ['shop', 'acme/..', 'https://example.com/acme/shop', 'acme/shop/issues']) {
    expect(nameIn(text)).toBeUndefined();
  }
});
