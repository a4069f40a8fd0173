import { existsSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, repoAt, scratchFolder } from '@bloom/testing';
import { expect, it } from 'vitest';
import { appears, shellAgent, startRunner, withAndWithoutSandbox } from '../fixtures/runner.ts';

const main = { kind: 'base', branch: 'main', base: 'main' };

/** A script that prints those of `paths` for which `test` succeeds, given each as `$path`. */
const those = (test, paths) =>
  `for path in ${paths.join(' ')}; do if (${test}) >/dev/null 2>&1; then echo $path; fi; done`;
const readable = (paths) => those('grep -q . $path', paths);
const writable = (paths) => those('echo more >> $path', paths);

withAndWithoutSandbox('the environment', (sandbox) => {
  it('holds what is listed or granted, and secrets are blanked out of what is kept', async () => {
    const env = {
      LANG: 'C.UTF-8',
      ANTHROPIC_API_KEY: 'stand-in-model-key',
      GITHUB_TOKEN: 'stand-in-github-token',
      SSH_AUTH_SOCK: '/nowhere',
      UNLISTED: 'plain',
      SHOP_DATABASE: 'stand-in-database',
      AGENT_KEY: 'stand-in-agent-key',
    };
    const grants = { env: ['SHOP_DATABASE'], read: [], write: [] };
    const runner = await startRunner({ sandbox, env, grants });
    const workspace = await runner.cut();
    const names = [...Object.keys(env), 'BLOOM_HOME', 'BLOOM_TOKEN', 'BLOOM_ATTEMPT'];
    const show = `env | grep -E '^(${names.join('|')})=' | sort`;
    const ofChecks = 'LANG=C.UTF-8\nSHOP_DATABASE=[redacted]';

    expect((await workspace.setup(show)).output).toBe(ofChecks);
    expect((await runner.verify(main, { verify: `${show}; false` })).output).toBe(
      `${ofChecks}\nThe command exited with status 1.`,
    );
    const agent = shellAgent(`${show}; echo $HOME > home`, { env: ['AGENT_KEY'] });
    expect((await workspace.turn(agent)).summary).toBe(
      `AGENT_KEY=[redacted]\nBLOOM_ATTEMPT=1\nBLOOM_TOKEN=[redacted]\n${ofChecks}`,
    );
    expect(workspace.read('home')).toBe(`${runner.home}/runner/places/export/home\n`);
    expect(await runner.transcript()).toContain('BLOOM_TOKEN=[redacted]');
    expect(await runner.transcript()).not.toMatch(/stand-in|bloom_/);
  });

  it('gives workspaces that run at once ports of their own, and the same ones next turn', async () => {
    const runner = await startRunner({ sandbox });
    const workspaces = await Promise.all(['a', 'b'].map((id) => runner.cut(id)));
    const show = 'echo $PORT $BLOOM_PORT_FIRST $BLOOM_PORT_LAST';
    const ranges = await Promise.all(workspaces.map(async (w) => (await w.turn(show)).summary));
    const [a, b] = ranges.map((range) => range.split(' ').map(Number));
    expect(a).toEqual([a[0], a[0], a[0] + 19]);
    expect(Math.abs(a[0] - b[0])).toBeGreaterThanOrEqual(20);
    expect((await workspaces[0].setup(show)).output).toBe(ranges[0]);
  });
});

describeWith('sandbox', 'the sandbox', () => {
  async function furnished(sandbox, grants = undefined) {
    const runner = await startRunner({ sandbox, grants });
    const files = [
      '.ssh/id_ed25519',
      '.aws/credentials',
      '.bloom/server.json',
      '.npmrc',
      'other/a',
    ];
    runner.owner.write(Object.fromEntries(files.map((name) => [name, 'stand-in\n'])));
    const [workspace, neighbour] = await Promise.all([runner.cut(), runner.cut('neighbour')]);
    const outside = [
      ...files.map((name) => join(runner.owner.path, name)),
      join(neighbour.path, 'app.txt'),
      join(runner.checkout.path, 'app.txt'),
      join(runner.checkout.path, '.git/config'),
      join(runner.checkout.path, '.git/refs/heads/main'),
    ];
    return { ...runner, workspace, outside };
  }

  it('hides what an unconfined program can read, from agents, setup and verify', async () => {
    const open = await furnished('off');
    expect((await open.workspace.turn(readable(open.outside))).summary).toBe(
      open.outside.join('\n'),
    );

    const { workspace, outside, verify } = await furnished('required');
    const look = readable([...outside, 'app.txt']);
    expect((await workspace.turn(look)).summary).toBe('app.txt');
    expect((await workspace.setup(look)).output).toBe('app.txt');
    expect((await verify(main, { verify: `${look}; false` })).output).toMatch(/^app.txt\nThe/);
  });

  it("shows a script that the command names, but none of Bloom's data", async () => {
    const { workspace, owner, home } = await furnished('required');
    owner.write({ 'agent.sh': `echo ran; ${readable(['$1', join(owner.path, '.npmrc')])}` });
    const argv = ['sh', join(owner.path, 'agent.sh'), join(home, 'server.json')];
    const result = await workspace.turn({ name: 'script', program: { kind: 'command', argv } });
    expect(result.summary).toBe('ran');
  });

  it('lets only the workspace, its HOME, its caches and its own /tmp be written', async () => {
    const { workspace, checkout, owner, home, outside } = await furnished('required');
    const own = ['new', '$HOME/new', '$npm_config_cache', '$TMPDIR/new'];
    const objects = join(checkout.path, '.git/objects/new');
    const before = checkout.git('rev-parse', 'main');
    await workspace.turn(writable([...outside, objects, join(home, 'runner/bin/bloom')]));
    expect(checkout.git('rev-parse', 'main')).toBe(before);
    expect(checkout.git('status', '--porcelain')).toBe('');
    expect(existsSync(objects)).toBe(false);
    expect(owner.read('.bloom/runner/bin/bloom')).not.toContain('more');
    expect(owner.read('.npmrc')).toBe('stand-in\n');
    expect((await workspace.turn(writable(own))).summary.split('\n')).toHaveLength(own.length);
    expect((await workspace.turn(readable(['$TMPDIR/new']))).summary).toBe('');
  });

  it('opens what is granted, also under `~`, and no more', async () => {
    const grants = { env: [], read: ['~/.npmrc', '~/missing'], write: ['~/other'] };
    const { workspace, owner } = await furnished('required', grants);
    const paths = ['~/.npmrc', '~/other/a', join(owner.path, '.ssh/id_ed25519')];
    const { summary } = await workspace.turn(`${readable(paths)}; ${writable(paths.slice(0, 2))}`);
    expect(summary.replace(/^.*\/home\//gm, '')).toBe('.npmrc\nother/a\nother/a');
    expect(owner.read('other/a')).toBe('stand-in\nmore\n');
  });

  it("keeps keys and Bloom's data hidden when the whole home is granted", async () => {
    const { workspace, outside } = await furnished('required', { env: [], read: ['~'], write: [] });
    const { summary } = await workspace.turn(readable(outside));
    expect(summary).toBe(outside.slice(3, 5).join('\n'));
  });

  it("runs what an agent puts in its git config only inside the agent's sandbox", async () => {
    const { workspace, owner } = await furnished('required');
    const filter = `touch ${owner.path}/other/ran .git/ran; cat`;
    const result = await workspace.turn(
      `git config filter.own.clean '${filter}'; echo '* filter=own' > .gitattributes`,
    );
    expect(await workspace.handIn(result)).toEqual(['.gitattributes']);
    expect(existsSync(join(workspace.path, '.git/ran'))).toBe(true);
    expect(readdirSync(join(owner.path, 'other'))).toEqual(['a']);
  });

  it("lets a workspace read its project's folder, and a task with no repo write all but the plan", async () => {
    const runner = await startRunner({ sandbox: 'required' });
    const folder = repoAt(scratchFolder());
    folder.write({ 'tasks.yaml': 'tasks: []\n', 'research/a.md': 'notes\n' });
    const [plan, notes] = ['tasks.yaml', 'research/a.md'].map((name) => join(folder.path, name));
    const projectFolder = folder.path;

    const script = `grep -qF ${projectFolder}; ${readable([plan])}; ${writable([plan, notes])}`;
    expect((await (await runner.cut()).turn(script, { projectFolder })).summary).toBe(plan);

    const place = { kind: 'folder', path: folder.path, readOnly: [plan] };
    const result = await runner.turnAt(place, writable([plan, notes]), { projectFolder });
    expect(result).toMatchObject({ outcome: 'finished', summary: notes, work: null });
  });

  it.each(['.', 'plans/export'])(
    'shows only the plan of a folder at %s in the checkout',
    async (at) => {
      const { checkout, cut } = await startRunner({ sandbox: 'required' });
      const projectFolder = join(checkout.path, at);
      const names = ['tasks.yaml', 'research/notes.md', '.env.live', 'draft.js'];
      checkout.write(Object.fromEntries(names.map((name) => [join(at, name), 'x\n'])));
      symlinkSync('draft.js', join(projectFolder, 'plan.md'));
      const paths = [...names, 'plan.md'].map((name) => join(projectFolder, name));
      const { summary } = await (await cut()).turn(readable(paths), { projectFolder });
      expect(summary.split('\n')).toEqual(paths.slice(0, 2));
    },
  );

  it("lets a task with no repo into a root, but not into the root's repos or any checkout", async () => {
    const { turnAt, checkout } = await startRunner({ sandbox: 'required' });
    const turn = (script) => turnAt({ kind: 'folder', path: checkout.path, readOnly: [] }, script);
    await expect(turn('echo lost > app.txt')).rejects.toThrow('`bloom run` in that folder');
    expect(checkout.read('app.txt')).toBe('one\n');

    const files = ['notes.md', 'repos/api/main/a.js', 'web/a.js'];
    checkout.write(Object.fromEntries(files.map((file) => [file, 'x\n'])));
    checkout.git('init', '-q', 'web');
    checkout.write({ 'bloom.config.yaml': 'repos: [{ name: web, path: web }]' });
    expect((await turn(writable(files))).summary).toBe('notes.md');
  });

  it('holds a plan file read-only when it is rewritten in place, but not once it is replaced', async () => {
    const runner = await startRunner({ sandbox: 'required' });
    const folder = repoAt(scratchFolder());
    folder.write({ 'tasks.yaml': 'old\n', draft: 'new\n' });
    const place = { kind: 'folder', path: folder.path, readOnly: ['tasks.yaml'] };
    async function writableAfter(save) {
      const wait = 'touch began; while [ -e began ]; do sleep 0.05; done';
      const turn = runner.turnAt(place, `${wait}; ${writable(['tasks.yaml'])}`);
      await appears(folder, 'began');
      save();
      folder.write({ began: null });
      return (await turn).summary;
    }
    expect(await writableAfter(() => folder.write({ 'tasks.yaml': 'newer\n' }))).toBe('');
    const replace = () => renameSync(join(folder.path, 'draft'), join(folder.path, 'tasks.yaml'));
    // macOS's rule is for the path, and so outlasts the file.
    expect(await writableAfter(replace)).toBe(process.platform === 'linux' ? 'tasks.yaml' : '');
  });

  it("refuses a task that would work in the owner's whole home", async () => {
    const { turnAt, owner } = await startRunner({ sandbox: 'required' });
    await expect(
      turnAt({ kind: 'folder', path: owner.path, readOnly: [] }, 'true'),
    ).rejects.toThrow('Move the plan to a folder of its own.');
  });
});
