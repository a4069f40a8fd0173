import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import {
  bloomHome,
  describeWith,
  jobOf,
  makeRepo,
  readConversation,
  repoAt,
  scratchFolder,
  scriptProductOwner,
  startMessagesServer,
} from '@bloom/testing';
import { execaSync } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { scriptTester } from './fixtures/product.ts';

const page = readFileSync(new URL('../../docs/tutorial.md', import.meta.url), 'utf8');
/** `$ ` starts a command, and `> ` an answer. Any other line is printed, with `…` for any text. */
const lines = [...page.matchAll(/^```console\n([^]*?)^```/gm)]
  .flatMap(([, block]) => block.split('\n'))
  .filter((line) => !['', '…'].includes(line.trim()));

const PROMPT = 'tutorial$';
const PATIENCE = { interval: 300, timeout: 180_000 };

/** Ids differ from run to run. */
const patternOf = (line) =>
  new RegExp(
    line
      .trim()
      .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      .replace(/\b[0-9a-f]{7,12}\b/g, '[0-9a-f]+')
      .replace(/ +/g, '\\s+')
      .replaceAll('…', '.*'),
  );

const greet = (loud) => `const greeting = \`Hello, \${process.argv.at(-1)}\`;
console.log(process.argv.includes('--shout') ? ${loud} : greeting);
`;
const VERSIONS = {
  'Add the --shout flag': greet("greeting.replace('Hello', 'HELLO')"),
  'Mend it': greet('greeting.toUpperCase()'),
};

const check = (requirement, name, command, wanted, flags = '') => ({
  ...{ requirement, name, flags },
  text: `#!/bin/sh\ngot=$(${command})\necho "${command} printed: $got"\ntest "$got" = '${wanted}'\n`,
});

function startModel() {
  const owner = scriptProductOwner({
    prd: ['With --shout, the whole greeting is in capitals.', 'Without it, nothing changes.'],
    plan: {
      'shout-flag': {
        title: 'Add the --shout flag',
        acceptanceCriteria: ['greet.js takes --shout'],
        requirements: ['R1', 'R2'],
      },
    },
    verify: 'npm test',
  });
  const tester = scriptTester([
    check('R1', 'shouts.sh', 'node greet.js --shout Ada', 'HELLO, ADA'),
    check('R2', 'plain.sh', 'node greet.js Ada', 'Hello, Ada', '--stays'),
  ]);
  return startMessagesServer((request) => {
    if (jobOf(request)) return owner(request);
    const { prompt, results } = readConversation(request);
    if (prompt.includes('bloom check add')) return tester(request);
    if (results.length > 0) return { text: '```summary\nIt shouts with --shout.\n```' };
    const [, text] = Object.entries(VERSIONS).findLast(([title]) => prompt.includes(title));
    return { tool: { name: 'Bash', input: { command: `cat > greet.js <<'EOF'\n${text}EOF` } } };
  });
}

describeWith('tmux', 'docs/tutorial.md', (program) => {
  it('prints what the page shows, and ends with a proven feature', async () => {
    const model = await startModel();
    const bloom = bloomHome({
      env: { ANTHROPIC_API_KEY: 'sk-ant-test-key', ANTHROPIC_BASE_URL: model.url },
    });
    const repo = makeRepo({
      'greet.js': 'console.log(`Hello, ${process.argv.at(-1)}`);\n',
      'package.json': JSON.stringify({ scripts: { test: 'node greet.js Ada' } }),
    });
    const own = repoAt(scratchFolder());
    own.write({ bloom: `#!/bin/sh\nexec "${process.execPath}" "${bloom.program}" "$@"\n` });
    const env = { ...bloom.env, PATH: own.path + delimiter + bloom.env.PATH, PS1: `${PROMPT} ` };
    const tmux = (...args) =>
      execaSync(program, ['-S', join(own.path, 'socket'), ...args], {
        cwd: repo.path,
        env: { ...env, GIT_PAGER: 'cat', LANG: 'C.UTF-8' },
        extendEnv: false,
      }).stdout;
    tmux('new-session', '-d', '-x', '160', '-y', '1000', 'sh', '-i');
    onTestFinished(() => void tmux('kill-server'));

    const screen = () => tmux('capture-pane', '-p', '-J').trimEnd();
    let read = 0;
    const unread = () => screen().slice(read);
    async function type(prompt, text) {
      await expect.poll(() => unread().slice(-prompt.length), PATIENCE).toBe(prompt);
      read = screen().length;
      tmux('send-keys', '-l', text);
      tmux('send-keys', 'Enter');
    }

    expect(lines.filter((line) => line.startsWith('$ ')).length).toBeGreaterThan(5);
    for (const line of lines) {
      const [, choices, answer] = /^(\(.*\)) > (.*)/.exec(line) ?? [];
      if (line.startsWith('$ ')) await type(PROMPT, line.slice(2));
      else if (answer) await type(`${choices} >`, answer);
      else await expect.poll(unread, PATIENCE).toMatch(patternOf(line));
    }
    const { requirements } = await bloom.json(['report', 'shout']);
    expect(requirements.map(({ status }) => status)).toEqual(['proven', 'unchanged']);
  }, 600_000);
});
