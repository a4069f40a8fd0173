import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cutFrom, linkTo, markdown } from '../../fixtures/conventions.ts';
import { aBrief, aWorkspace, failureOf } from '../../fixtures/turn.ts';
import { splitFrontMatter } from './front-matter.ts';
import { installConventions } from './install.ts';

/** What Claude Code would be given of a base with these files. */
async function installed(files, { init = [], ...changes } = {}) {
  const workspace = aWorkspace();
  const turn = workspace.turn({ base: cutFrom(workspace, files, init), ...changes });
  const config = join(workspace.root, 'config');
  const conventions = await installConventions(turn, { config, env: workspace.env, signIn: [] });
  const read = (path) => readFileSync(join(config, path), 'utf8');
  return {
    ...conventions,
    config,
    settings: JSON.parse(read('settings.json')),
    rules: readdirSync(join(config, 'rules')).map((name) =>
      splitFrontMatter(read(`rules/${name}`)),
    ),
    notice: workspace.said('notice').join(),
  };
}

const SETTINGS = '{\n  "permissions": {\n    "deny": ["Read(//etc/*,])"]\n  }\n}\n';

describe("a repo's settings", () => {
  it.each([
    ['a BOM and CRLF', `\uFEFF${SETTINGS.replaceAll('\n', '\r\n')}`],
    ['tabs', SETTINGS.replaceAll('  ', '\t')],
    ['comments', `// Ours\n${SETTINGS.replace('"deny"', '/* "no" */ "deny"')}`],
    ['trailing commas', SETTINGS.replace('"]', '",],')],
  ])('are read with %s', async (_, text) => {
    const { settings } = await installed({ '.claude/settings.json': text });
    expect(settings.permissions.deny).toEqual(['Read(//etc/*,])']);
  });

  it.each([
    ['cut short', SETTINGS.slice(0, -4), 'JSON'],
    ['of the wrong shape', '{"permissions": {"deny": "Bash"}}', 'permissions.deny'],
    ['in UTF-16', Buffer.from(SETTINGS, 'utf16le'), 'not UTF-8'],
    ['too large', ' '.repeat(2 ** 20) + SETTINGS, 'over 1 MiB'],
  ])('stop the turn when %s, as their denials would be lost', async (_, text, cause) => {
    const failure = await failureOf(installed({ '.claude/settings.json': text }));
    expect(failure).toEqual({ kind: 'setup', message: expect.stringContaining(cause) });
  });

  it('turn off its hooks, servers and instructions', async () => {
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] };
    const { settings, servers, rules, subagents } = await installed({
      '.claude/settings.json': {
        ...{ hooks, disableAllHooks: true, disabledMcpjsonServers: ['off'] },
        claudeMdExcludes: ['**/vendor/**'],
      },
      '.claude/agents/a.md': markdown({
        name: 'a',
        description: 'A',
        tools: 'Read, Bash(a b)',
        hooks,
      }),
      '.mcp.json': { mcpServers: { on: { command: 'a' }, off: { command: 'a' } } },
      'vendor/a/CLAUDE.md': 'Theirs.',
    });
    // Passed on, it would turn off Bloom's hooks too.
    expect(Object.keys(settings)).toEqual(['permissions', 'env']);
    expect([Object.keys(servers), rules]).toEqual([['on'], []]);
    expect(subagents.a).toMatchObject({ tools: ['Read', 'Bash(a b)'], hooks: undefined });
  });
});

it('names a .mcp.json that cannot be read, and goes on without it', async () => {
  const { servers, notice } = await installed({ '.mcp.json': '{"mcpServers": {' });
  expect([servers, notice]).toEqual([{}, expect.stringContaining('.mcp.json')]);
});

it('gives each instruction once, through links and imports that form circles', async () => {
  const files = {
    'AGENTS.md': 'Shared. @docs/a\\ b.md',
    'CLAUDE.md': linkTo('AGENTS.md'),
    'docs/a b.md': 'Imported. @../CLAUDE.md\n```\n@c.md\n```',
    'docs/c.md': 'Unwanted.',
    '.claude/rules/round': linkTo('.'),
    '.claude/rules/self.md': linkTo('self.md'),
    'web/CLAUDE.md': 'Nested. @../AGENTS.md',
  };
  const { rules } = await installed(files, { init: ['--object-format=sha256'] });
  const words = rules.map(({ body }) => body.match(/Shared|Imported|Unwanted|Nested/g));
  expect(words).toEqual([['Shared', 'Imported'], ['Nested']]);
});

it("gives a folder's conventions for that folder, and from the start to a project that lies in it", async () => {
  const files = {
    'api/CLAUDE.md': 'Api.',
    'web/CLAUDE.md': 'Web.',
    'web/.claude/rules/a.md': '---\npaths:\n  - *.css\n  - src/**\n---\nStyles.',
    '.claude/skills/test/SKILL.md': 'All.',
    'web/.claude/skills/test/SKILL.md': 'Web.',
  };
  const { rules, skills, config } = await installed(files, { brief: aBrief({ subfolder: 'api' }) });
  expect(rules.map(({ fields }) => fields.paths)).toEqual([
    ...[undefined, ['web/*'], ['web/**/*.css', 'web/src/**']],
  ]);
  expect(skills).toEqual(['test', 'web-test']);
  expect(existsSync(join(config, 'skills/web-test/SKILL.md'))).toBe(true);
});
