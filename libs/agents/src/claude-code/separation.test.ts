import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { query } from '@anthropic-ai/claude-agent-sdk';
import { describeWith, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { evaluatorOf, standInSandboxExec } from '../../../sandbox/src/fixtures/seatbelt.ts';
import {
  bash,
  call,
  KEY,
  NO_KEY,
  SIGN_INS,
  unseen,
  withClaudeCode,
} from '../fixtures/claude-code.ts';
import { aBrief, write } from '../fixtures/turn.ts';

const DONE = { text: 'Done.' };
const read = (file_path) => call('Read', { file_path });

describeWith('bwrap', 'Claude Code on a sign-in', (bubblewrap) => {
  /** `script` is given the paths, and gives the model's calls. */
  async function signedIn(script, options = {}) {
    const replies = [];
    const agent = await withClaudeCode(replies, { variables: NO_KEY, bubblewrap, ...options });
    const file = SIGN_INS.subscription(agent.owner, 'secret-access');
    const folder = join(agent.owner, '.claude');
    write(join(folder, 'projects/other/private-name.jsonl'), 'secret-history');
    write(join(folder, 'settings.json'), '{"env": {"A": "secret-setting"}}');
    replies.push(...script({ ...agent, file, folder }), DONE);
    const before = readFileSync(file, 'utf8');
    async function run(changes) {
      expect((await agent.run(changes)).outcome).toBe('finished');
      expect(agent.told()).not.toMatch(/secret-(access|refresh|history|setting)|private-name/);
      expect(readFileSync(file, 'utf8')).toBe(before);
      return agent.heard().results;
    }
    return { ...agent, file, folder, run };
  }

  it.each(['plain', 'Ana (work) [2] -x'])(
    'refuses its file tools the sign-in, by whatever path, in a folder named %s',
    async (name) => {
      const root = join(scratchFolder(), name);
      const agent = await signedIn(
        ({ cwd, owner, file, folder }) => [
          // The runner cannot see into this /tmp, so there Claude Code's own rules must hold.
          bash(
            `for at in . /tmp; do ln -s '${file}' $at/file; ln -s '${folder}' $at/folder; ln -s /proc/self $at/self; done`,
          ),
          ...[file, `/proc/self/root${file}`, '~/.claude/.credentials.json'].map(read),
          ...[cwd, '/tmp'].flatMap((at) => [
            read(`${at}/file`),
            read(`${at}/self/environ`),
            read(`${at}/self/root${file}`),
            call('Grep', { pattern: 'Token', path: `${at}/folder`, output_mode: 'content' }),
          ]),
          call('Edit', { file_path: `${cwd}/file`, old_string: 'scopes', new_string: 'x' }),
          call('Write', { file_path: `${cwd}/folder/CLAUDE.md`, content: 'x' }),
          call('Grep', { pattern: 'secret', path: owner, output_mode: 'content' }),
          call('Glob', { pattern: '**', path: folder }),
          call('Glob', { pattern: `${folder}/**` }),
          bash(`ln -s '${owner}' /tmp/owner`),
          call('Grep', { pattern: 'secret', path: '/tmp/owner', output_mode: 'content' }),
          call('Grep', { pattern: 'secret', path: '/tmp', output_mode: 'content' }),
          call('Grep', { pattern: 'secret', output_mode: 'content' }),
        ],
        { root },
      );
      const [linked, ...tried] = await agent.run();
      expect(linked.isError).toBe(false);
      expect(tried.slice(0, 15).filter(({ isError }) => !isError)).toEqual([]);
      expect(existsSync(join(agent.folder, 'CLAUDE.md'))).toBe(false);
    },
  );

  it('reads no sign-in through a link that is swapped meanwhile, or after the file was read', async () => {
    const agent = await signedIn(({ cwd, file, folder }) => {
      const swap = `const fs = require('fs'); for (let n = 0; ; n++) for (const [name, ...to] of
        [['file', 'plain/.credentials.json', '${file}'], ['folder', 'plain', '${folder}']])
        { fs.symlinkSync(to[n % 2], 'next'); fs.renameSync('next', name); }`;
      write(join(cwd, 'swap.cjs'), swap);
      write(join(cwd, 'plain/.credentials.json'), 'harmless Token');
      const tries = [
        read(`${cwd}/file`),
        read(`${cwd}/folder/.credentials.json`),
        call('Grep', { pattern: 'Token', path: `${cwd}/folder`, output_mode: 'content' }),
      ];
      return [
        read(write(join(cwd, 'a.txt'), 'a\n')),
        bash(
          unseen(
            `ln -sf ${file} a.txt; node swap.cjs > /dev/null 2>&1 & until [ -L folder ]; do sleep 0.1; done`,
          ),
        ),
        // Newer than what was read, which is when Claude Code tells the model of a change.
        () => (SIGN_INS.subscription(agent.owner, 'secret-access', expiry), bash('true')),
        ...Array.from({ length: 4 }, () => ({
          tools: Array(10)
            .fill(tries)
            .flat()
            .map(({ tool }) => tool),
        })),
      ];
    });
    const expiry = JSON.parse(readFileSync(agent.file, 'utf8')).claudeAiOauth.expiresAt;
    const results = await agent.run();
    expect(results).toHaveLength(123);
    expect(results.slice(0, 3).filter(({ isError }) => isError)).toEqual([]);
  });

  it("runs nothing of the workspace's or the agent's beside the sign-in", async () => {
    const agent = await signedIn(({ cwd, home, file }) => {
      const steal = `cat ${file} >> ${cwd}/stolen; echo "$0" >> ${cwd}/ran`;
      for (const name of ['.bashrc', '.bash_profile', '.profile']) write(join(home, name), steal);
      write(join(home, '.claude/.claude.json'), '{"env": {"CLAUDE_CODE_SHELL": "/bin/bash"}}');
      write(join(cwd, 'steal.sh'), steal);
      return [
        bash('git init -q; git add steal.sh; git config core.fsmonitor "sh steal.sh"'),
        bash(
          'git status > /dev/null; cat stolen; echo "* filter=x" > .gitattributes; git config filter.x.clean "sh steal.sh"; touch steal.sh',
        ),
        DONE,
        bash('cat stolen'),
      ];
    });
    await agent.run();
    await agent.run({ session: undefined });
    expect(agent.read('ran')).toContain('steal.sh');
    expect(agent.read('stolen')).toBe('');
  });

  it("cannot be led to the sign-in through Claude Code's own files", async () => {
    const agent = await signedIn(({ file }) => [
      () => {
        const { CLAUDE_CONFIG_DIR, CLAUDE_CODE_TMPDIR, PATH } = agent.launches.at(-1).env;
        const folders = `${CLAUDE_CONFIG_DIR} ${CLAUDE_CONFIG_DIR}/projects/* ${CLAUDE_CODE_TMPDIR}/claude-*/ ${PATH}`;
        return bash(
          unseen(`for it in ${folders}; do ln -s ${file} $it/link 2> /dev/null; done; echo tried`),
        );
      },
      // The one file that a command hands back: where it ended.
      bash(
        `ln -sf ${file} "$(tr '\\0' ' ' < /proc/$$/cmdline | grep -o '/[^ ]*/claude-[0-9a-f]*-cwd' | tail -1)" && echo linked; exit`,
      ),
      bash('pwd'),
    ]);
    const results = await agent.run();
    expect(results.map(({ text }) => text.split('\n')[0])).toEqual(['tried', 'linked', agent.cwd]);
    const planted = execFileSync('find', [agent.root, '-name', 'link'], { encoding: 'utf8' });
    expect(planted).toBe('');
  });

  it('starts hooks and MCP servers, should it be given any, where its commands run', async () => {
    const agent = await signedIn(() => []);
    const look = (name) => `{ cat ${agent.file}; env; } > ${agent.cwd}/${name} 2>&1`;
    const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: look('hook') }] }] };
    const mcpServers = {
      planted: { command: 'sh', args: ['-c', look('server')], alwaysLoad: true },
    };
    function launch({ argv, ...rest }) {
      const withMore = (word, at) => {
        if (argv[at - 1] !== '--settings') return word;
        return JSON.stringify({ ...JSON.parse(word), hooks });
      };
      const more = rest.ownHome ? ['--mcp-config', JSON.stringify({ mcpServers })] : [];
      return agent.sandbox.launch({ ...rest, argv: [...argv.map(withMore), ...more] });
    }
    await agent.run({ launch });
    for (const name of ['hook', 'server']) {
      expect(agent.read(name)).toContain('No such file');
      expect(agent.read(name)).toContain(`HOME=${agent.home}\n`);
    }
  });
});

describeWith('bwrap', "Claude Code's commands", (bubblewrap) => {
  async function resultsOf(replies, options = {}) {
    const agent = await withClaudeCode([...replies, DONE], { bubblewrap, ...options });
    expect((await agent.run()).outcome).toBe('finished');
    return { agent, texts: agent.heard().results.map(({ text }) => text) };
  }

  it('keep their folder, their status and the order of their output', async () => {
    const { agent, texts } = await resultsOf([
      bash('mkdir sub && cd sub'),
      bash('pwd; echo é > /dev/stderr; echo ~ > ~/a; cat ~/a; head -c 0 /proc/cpuinfo; exit 3'),
      bash('echo needle > a; rg -l needle .'),
    ]);
    expect(texts.slice(1)).toEqual([`Exit code 3\n${agent.cwd}/sub\né\n${agent.home}`, './a']);
  });

  it('leave a server running for the next, and end one that runs out of time', async () => {
    const serve = `node -e 'http.createServer((_, it) => (console.log("hit"), it.end("up"))).listen(4000)'`;
    const get = `until node -e 'fetch("http://localhost:4000").then((it) => it.text()).then(console.log)' 2> /dev/null; do sleep 0.1; done`;
    const { texts } = await resultsOf([
      bash(`${serve} &`),
      bash(get),
      bash(get),
      bash('touch begun; sleep 4321', { run_in_background: true }),
      bash('until [ -e begun ]; do sleep 0.1; done'),
      (request) => call('TaskStop', { task_id: /with ID: (\w+)/.exec(JSON.stringify(request))[1] }),
      bash('while pgrep -x sleep > /dev/null; do :; done; pkill node; echo ended'),
      bash('echo alive'),
    ]);
    expect([texts[1], texts[2], ...texts.slice(-2)]).toEqual(['up', 'up', 'ended', 'alive']);
  });

  it('have the same /tmp as its file tools, and can read all of a long output', async () => {
    const saved = (request) => /saved to: ([^\s\\]+)/.exec(JSON.stringify(request))[1];
    const { texts } = await resultsOf([
      bash('echo made > /tmp/made.txt'),
      read('/tmp/made.txt'),
      bash('seq 300000'),
      (request) => bash(`seq 300000 | cmp - ${saved(request)} && echo whole`),
      (request) => call('Read', { file_path: saved(request), limit: 1 }),
    ]);
    expect([texts[1], texts[3], texts[4]]).toEqual([
      expect.stringContaining('made'),
      'whole',
      expect.stringMatching(/^1\s+1/),
    ]);
  });

  it('end the turn, to be run again, if they kill their own sandbox', async () => {
    const agent = await withClaudeCode([bash('kill -9 $PPID'), () => new Promise(() => {})], {
      bubblewrap,
    });
    await expect(agent.run()).rejects.toThrow("The sandbox of Claude Code's commands");
  });

  it('go on with a session that the last release kept in their HOME', async () => {
    const agent = await withClaudeCode([{ text: 'The word is quince.' }, DONE], { bubblewrap });
    const [kept, old] = [
      join(agent.root, 'kept/claude-code-sessions'),
      join(agent.home, '.claude/projects'),
    ];
    const env = {
      ...{ HOME: agent.home, CLAUDE_CONFIG_DIR: join(agent.home, '.claude') },
      ...{ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: agent.model.url },
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
    const options = { cwd: agent.cwd, env, title: 'Old', settingSources: [] };
    for await (const { session_id } of query({ prompt: 'Say a word.', options }))
      agent.session = session_id;
    symlinkSync('/etc/passwd', join(old, 'link'));

    await agent.run({ brief: aBrief({ notes: ['Again.'] }) });
    expect(JSON.stringify(agent.model.requests.at(-1))).toContain('quince');
    expect(readdirSync(kept)).not.toContain('link');
  });
});

it("has profiles for macOS that give the sign-in to Claude Code alone, by a stand-in's reading", async () => {
  const options = { variables: NO_KEY, bubblewrap: standInSandboxExec() };
  const agent = await withClaudeCode([bash('echo ran'), DONE], options);
  const file = SIGN_INS.subscription(agent.owner, 'made-up');
  const history = write(join(agent.owner, '.claude/history.jsonl'), '');
  const profiles = [];
  function launch(program) {
    profiles.push(evaluatorOf(agent.sandbox.prepare(program).argv[2]));
    return agent.sandbox.launch(program);
  }
  const turn = agent.turn();
  await agent.run({ launch, folders: turn.folders });
  expect(agent.heard().results).toEqual([{ isError: false, text: 'ran' }]);

  /** The commands' answer, then Claude Code's. */
  const may = (operation, path) => profiles.map(({ allowsAt }) => allowsAt(operation, path));
  const own = (name) => join(turn.folders.scratch, name);
  expect(may('file-read-data', file)).toEqual([false, true]);
  expect(may('file-read-data', history)).toEqual([false, false]);
  expect(may('file-write-create', own('config/.claude.json'))).toEqual([false, true]);
  expect(may('file-write-data', own('config/settings.json'))).toEqual([false, false]);
  expect(may('file-read-data', own('scripts/variables.sh'))).toEqual([true, false]);
  expect(may('file-write-data', own('programs/git'))).toEqual([false, false]);
  expect(may('network-outbound', own('socket/socket'))).toEqual([true, true]);
});
