// Every loop and allocation here is small and ends by itself, limit or no limit.
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describeWith, scratchFolder } from '@bloom/testing';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { confine } from '../confine.ts';
import { confinedAndNot, makeOwner } from '../fixtures/owner.ts';
import { SYSTEM_FOLDERS } from '../view/system.ts';
import { boundsFrom, MB } from './bounds.ts';
import { gaugeFolders } from './tmp.ts';

function bounded(confiner, bounds, options = {}) {
  const workspace = makeOwner().workspace(confiner, { bounds, ...options });
  const { sandbox } = workspace;
  const overruns = [];
  sandbox.onOverrun((overrun) => overruns.push(overrun));
  onTestFinished(() => sandbox.endProcesses());
  /** Resolves once the script has ended, or has been ended. */
  async function attempt(script) {
    const child = sandbox.launch({ argv: ['sh', '-c', `exec 2>&1; ${script}`] });
    const [printed] = await Promise.all([text(child.stdout), once(child, 'close')]);
    return printed;
  }
  return { ...workspace, overruns, attempt };
}

const sleepers = (count) => `for i in $(seq ${count}); do sleep 600 & done`;
const fill = (file, megabytes) => `head -c ${megabytes * MB} /dev/zero >${file}`;
const holding = (megabytes) =>
  `node -e "globalThis.held = Buffer.alloc(${megabytes * MB}, 1); setTimeout(() => {}, 600000)"`;

confinedAndNot('bounds', (confiner) => {
  it('end the programs of a sandbox that has too many between them, and no others', async () => {
    const [crowded, other] = [1, 2].map(() => bounded(confiner, { processes: 40 }));
    void other.attempt(`${sleepers(22)}; wait`);
    await Promise.all([1, 2].map(() => crowded.attempt(`${sleepers(22)}; wait`)));
    await crowded.sandbox.endProcesses();

    expect(crowded.overruns).toEqual([
      'went past its limit of 40 processes and threads (BLOOM_SANDBOX_PROCESSES)',
    ]);
    expect(other.overruns).toEqual([]);
    expect((await other.sandbox.commands()).filter((line) => line === 'sleep 600')).toHaveLength(
      22,
    );
    expect(await crowded.run('echo again')).toBe('again');
  });

  it('add up memory over processes, and let Node reserve what it does not use', async () => {
    const { attempt, run, overruns } = bounded(confiner, { memoryMb: 200 });
    expect(await run('node -p "new ArrayBuffer(2 ** 30).byteLength"')).toBe('1073741824');
    await attempt(`${holding(110)} & ${holding(110)}`);
    expect(overruns).toEqual(['went past its limit of 200 MB of memory (BLOOM_SANDBOX_MEMORY_MB)']);
  });
});

describeWith('bwrap', 'bounds on Linux', (bubblewrap) => {
  const TOO_MUCH = ['went past its limit of 4 MB of temporary files (BLOOM_SANDBOX_TMP_MB)'];

  it.each(['/tmp', '/dev/shm'])(
    'give the reason when %s fills and the program fails at once',
    async (folder) => {
      const { attempt, run, overruns } = bounded(bubblewrap, { tmpMb: 4 });
      await run(fill(`${folder}/a`, 3));
      await run(fill(`${folder}/b`, 3));
      expect(overruns).toEqual([]);
      await attempt(fill(`${folder}/a`, 20));
      expect(overruns).toEqual(TOO_MUCH);
    },
  );

  it('count /tmp and /dev/shm together, and as memory', async () => {
    const files = bounded(bubblewrap, { tmpMb: 4 });
    await files.attempt(`${fill('/tmp/a', 3)}; ${fill('/dev/shm/a', 3)}; sleep 600`);
    expect(files.overruns).toEqual(TOO_MUCH);

    const memory = bounded(bubblewrap, { memoryMb: 16 });
    await memory.attempt(`${fill('/tmp/a', 20)}; sleep 600`);
    expect(memory.overruns).toEqual([expect.stringContaining('16 MB of memory')]);
  });

  it('count a /tmp that two programs share', async () => {
    const { sandbox, overruns } = bounded(bubblewrap, { tmpMb: 4 });
    const view = { tmp: scratchFolder() };
    const start = (script) => sandbox.launch({ argv: ['sh', '-c', script], view });
    const first = start(`${fill('/tmp/a', 3)}; echo; sleep 600`);
    await once(first.stdout, 'data');
    start(`test -e /tmp/a && ${fill('/tmp/b', 3)}; sleep 600`);
    await once(first, 'exit');
    expect(overruns).toEqual(TOO_MUCH);
  });

  it('leave no other folder in memory to write', async () => {
    const script =
      'for file in /a /dev/a /dev/null; do (echo >$file) 2>/dev/null && echo $file; done';
    expect(await bounded(bubblewrap, {}).run(script)).toBe('/dev/null');
  });

  it("do not count the machine's own /tmp where that is granted", async () => {
    const { run, overruns } = bounded(bubblewrap, { tmpMb: 1 }, { grants: { write: ['/tmp'] } });
    await run(fill(`${scratchFolder()}/a`, 3));
    expect(overruns).toEqual([]);
  });

  it('count threads', async () => {
    const { attempt, overruns } = bounded(bubblewrap, { processes: 30 });
    const thread = 'threading.Thread(target=time.sleep, args=[600]).start()';
    await attempt(`/usr/bin/python3 -c "import threading, time; [${thread} for _ in range(35)]"`);
    expect(overruns).toEqual([expect.stringContaining('30 processes and threads')]);
  });

  it('count once the memory that forked workers share', async () => {
    const { sandbox, overruns } = bounded(bubblewrap, { memoryMb: 100, processes: 20 });
    const forks = `my $held = 'x' x ${30 * MB}; fork or sleep 600, exit for 1..6; print 'ready'; close STDOUT; sleep 600`;
    await once(sandbox.launch({ argv: ['perl', '-e', forks] }).stdout, 'data');
    // One look covers every sandbox, so this one's end shows that the first was looked at.
    await bounded(bubblewrap, { processes: 4 }).attempt(`${sleepers(2)}; wait`);
    expect(overruns).toEqual([]);
  });

  it("have the kernel kill a program before Bloom, and hold none of a finished one's files", async () => {
    const { run } = bounded(bubblewrap, {});
    const ofBloom = () => readFileSync('/proc/self/oom_score_adj', 'utf8');
    const before = ofBloom();
    expect(await run('cat /proc/self/oom_score_adj')).toBe('1000');
    expect(ofBloom()).toBe(before);

    const descriptors = () => readdirSync('/proc/self/fd').length;
    const open = descriptors();
    for (let time = 0; time < 5; time++) await run('true');
    await expect.poll(descriptors).toBeLessThanOrEqual(open);
  });

  it('are held by the kernel too, with nobody watching', async () => {
    const cwd = scratchFolder();
    chmodSync(cwd, 0o755);
    const script = `
      ${fill('/tmp/a', 20)}; wc -c </tmp/a
      perl -e 'for (1..60) { my $pid = fork // last; $pid or close STDOUT, sleep 600, exit; $n++ } print $n'`;
    const { argv } = confine(
      bubblewrap,
      { argv: ['sh', '-c', script], env: {} },
      {
        ...{ view: { read: [...SYSTEM_FOLDERS, cwd], write: [], hidden: [] }, cwd },
        ...{ reach: { kind: 'none' }, bounds: boundsFrom({ tmpMb: 4, processes: 20 }) },
      },
    );
    // The kernel counts no processes of root's.
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    const { stdout } = await execa(argv[0], argv.slice(1), { cwd, ...user });
    const [bytes, forked] = stdout.split('\n').map(Number);
    expect(bytes).toBe(6 * MB);
    expect(forked).toBeGreaterThan(20);
    expect(forked).toBeLessThan(30);
  });
});

it('measures temporary folders that are on a disk', async () => {
  const folders = [scratchFolder(), scratchFolder()];
  const gauge = gaugeFolders(folders);
  for (const cwd of folders) await execa('sh', ['-c', `head -c ${MB} /dev/urandom >a`], { cwd });
  await expect.poll(() => Math.floor(gauge.bytes() / MB)).toBe(2);
});
