import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, makeRepo } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { servers } from '../../../../../libs/sandbox/src/fixtures/servers.ts';
import { givenPanes } from '../../fixtures/panes.ts';
import { withAndWithoutSandbox } from '../../fixtures/runner.ts';
import { KEPT_CHARACTERS } from './scrollback.ts';

withAndWithoutSandbox('a terminal', (sandbox) => {
  it('is a real one, with a size, job control and an exit status', async () => {
    const { terminal, workspace } = await givenPanes({ sandbox });
    const { ask, enter, press, shows, text } = await terminal('one', { columns: 90, rows: 20 });
    await enter('tty; stty size; pwd; echo "é-$((6*7))"');
    await shows(new RegExp(`^/dev/(pts/|tty)\\w+\n20 90\n${workspace.path}\né-42$`, 'm'));

    await ask('WriteTerminal', { size: { columns: 70, rows: 10 } });
    await enter(`stty size; sh -c 'echo "wait"ing; exec sleep 1000'`);
    await shows(/^10 70\nwaiting$/m);
    await press('ctrl-c');
    await shows(/\^C\n.+$/);
    await enter('echo "status $?"; exit 3');
    const state = () => ask('ReadTerminalText', { lines: 50 });
    await expect.poll(state).toMatchObject({ running: false, exitCode: 3 });
    expect(await text()).toMatch(/^status 130$/m);
    await expect(enter('ls')).rejects.toThrow('not running. Start it first');

    const { next } = await ask('ReadTerminal', { from: 0, waitSeconds: 0 });
    await ask('StartTerminal');
    const again = await ask('ReadTerminal', { from: next, waitSeconds: 0 });
    expect(again).toMatchObject({ reset: true, running: true, exitCode: null });
  });

  it.each([
    ['its pane closes', ({ leaveOpen }) => leaveOpen(['other'])],
    ['its shell exits', ({ enter }) => enter('exit')],
    ['its workspace is archived', ({ workspace }) => workspace.archive({ force: true })],
    ['the runner stops', ({ runner }) => runner.stop()],
  ])('ends with all that it started when %s', async (_, end) => {
    const given = await givenPanes({ sandbox });
    const { enter } = await given.terminal();
    const { script, started, living } = servers();
    await enter(script);
    await started();
    await end({ ...given, enter });
    await expect.poll(living).toEqual([]);
  });
});

describeWith('sandbox', 'a terminal in the sandbox', () => {
  it('has nothing of the owner’s, and gives an agent no way into it', async () => {
    const env = { ANTHROPIC_API_KEY: 'stand-in-key', UNLISTED: 'private' };
    const { terminal, runner, workspace } = await givenPanes({ sandbox: 'required', env });
    runner.owner.write({ 'diary.txt': 'Dear diary' });
    const { enter, shows } = await terminal();
    await enter(`echo "<$ANTHROPIC_API_KEY$UNLISTED>"; cat ${runner.owner.path}/diary.txt`);
    await shows(/^<>\ncat: .*No such file/m);

    await workspace.turn(
      'for n in $(seq 0 255); do test ! -t $n || echo $n; done >terminals; echo end >>terminals',
    );
    expect(workspace.read('terminals')).toBe('end\n');
  });
});

describe('a terminal', () => {
  it('shares its workspace’s HOME and ports, and outlives what is not its own end', async () => {
    const { terminal, workspace, leaveOpen, runner } = await givenPanes();
    const [one, two] = [await terminal('one'), await terminal('two')];
    await one.enter('kept=yes');
    await workspace.turn('echo "$PORT" >~/port');
    workspace.write({ 'draft.txt': 'x' });
    expect(await workspace.archive()).toMatchObject({ removed: false });
    await leaveOpen([], 'another-workspace');
    await leaveOpen(['one']);
    const places = join(runner.home, 'runner/places');
    const visits = () => readdirSync(places).filter((name) => name.startsWith('visit.'));
    await expect.poll(visits).toHaveLength(1);

    await one.enter('echo "$kept $(($PORT - $(cat ~/port)))"');
    await one.shows(/^yes 0$/m);
    await expect(two.enter('ls')).rejects.toThrow('not running');
  });

  it('keeps a workspace from being archived with what a program saved as it ended', async () => {
    const { terminal, workspace } = await givenPanes();
    const { enter, shows } = await terminal();
    await enter(
      `sh -c 'trap "" HUP; trap "echo x >saved; exit" TERM; echo "read"y; while :; do sleep 1; done'`,
    );
    await shows(/^ready$/m);
    const kept = await workspace.archive({ confirmed: (await workspace.archive()).atStake });
    expect(kept).toMatchObject({ removed: false, atStake: [{ items: ['saved'] }] });
    expect(existsSync(workspace.path)).toBe(true);
  });

  it('is named before its workspace goes, and again once more has been entered', async () => {
    const { terminal, workspace } = await givenPanes();
    const { enter, shows } = await terminal();
    const running = (text) => [expect.objectContaining({ kind: 'terminal', items: [text] })];
    const look = async (how) => (await workspace.archive(how)).atStake;
    await expect.poll(look).toEqual(running('a shell, with no program running'));
    const idle = await look();
    await enter('echo "read"y');
    await shows(/^ready$/m);
    expect(await workspace.archive({ confirmed: idle })).toMatchObject({ removed: false });

    await enter('sleep 1000');
    await expect.poll(look).toEqual(running('sleep 1000'));
    expect((await workspace.remove(workspace.base)).kept).toContain('running: sleep 1000');
    expect(await workspace.archive({ confirmed: await look() })).toMatchObject({
      removed: true,
      atStake: running('sleep 1000'),
    });
  });

  it('reads as its screen does, and keeps a secret out of the text though it wraps', async () => {
    const checkout = makeRepo({ '.gitignore': '.env\n' });
    const secret = 'abcdefghij'.repeat(6);
    checkout.write({ '.env': `PASSWORD=${secret}\n` });
    const { ask, enter, shows, text } = await (
      await givenPanes({ checkout })
    ).terminal('one', { columns: 40 });
    await enter(String.raw`printf '10%%\r\033[31m100%%\033[0m\n'; cat .env`);
    await shows(/^100%\nPASSWORD=\[redacted\]\n.+$/m);
    expect((await text(2)).split('\n')[0]).toBe('PASSWORD=[redacted]');
    const { data } = await ask('ReadTerminal', { from: 0, waitSeconds: 0 });
    expect(data).toContain(`\x1b[31m100%\x1b[0m\r\nPASSWORD=${secret}`);
  });

  it('sends the keys that a program asked for, and answers its questions itself', async () => {
    const { ask, enter, press, shows } = await (await givenPanes()).terminal();
    const read = (bytes) => `head -c ${bytes} | tr '\\033\\025' EU; printf '\\r\\n'`;
    await enter(
      `stty raw -echo; printf '\\033[5n'; ${read(4)}; printf '\\033[?1hke''ys\\r\\n'; ${read(4)}`,
    );
    await shows(/E\[0n\nkeys$/m);
    await press('up');
    await press('ctrl-u');
    await shows(/^EOAU$/m);
    expect((await ask('ReadTerminal', { from: 0, waitSeconds: 0 })).data).not.toContain('\x1b[5n');
  });

  it('takes a long paste whole, and keeps only the end of a flood', async () => {
    const { terminal, workspace } = await givenPanes();
    const { ask, enter, press, shows } = await terminal();
    await enter('echo "past"e; tee pasted; seq 200000');
    await shows(/^paste$/m);
    const { next } = await ask('ReadTerminal', { from: 0, waitSeconds: 0 });
    const paste = 'a line, \u2028 with é\n'.repeat(5000);
    await ask('WriteTerminal', { data: paste });
    await press('ctrl-d');
    await shows(/^200000$/m);
    expect(workspace.read('pasted')).toBe(paste);
    const { data, reset } = await ask('ReadTerminal', { from: next, waitSeconds: 0 });
    expect(reset).toBe(true);
    expect(data.length).toBeLessThanOrEqual(2 * KEPT_CHARACTERS);
    expect(data).toContain('199999\r\n200000\r\n');
  });

  it('answers a waiting reader with only what is new', async () => {
    const { ask, enter, shows } = await (await givenPanes()).terminal();
    await enter('echo "fir"st; cat');
    await shows(/^first$/m);
    const { next } = await ask('ReadTerminal', { from: 0, waitSeconds: 0 });
    const reading = ask('ReadTerminal', { from: next, waitSeconds: 25 });
    await ask('WriteTerminal', { data: 'x' });
    expect(await reading).toMatchObject({ data: 'x', next: next + 1, reset: false });
  });

  it('is refused past the host’s limit, until one closes', async () => {
    const { pane, leaveOpen } = await givenPanes();
    const open = (id) => pane(id)('ReadTerminal', { from: 0, waitSeconds: 0 });
    const ids = Array.from({ length: 64 }, (_, index) => `pane-${index}`);
    await Promise.all(ids.map(open));
    await expect(open('more')).rejects.toThrow('may have 64 terminals open. Close one.');
    await leaveOpen([...ids.slice(1), 'more']);
    await expect.poll(() => open('more')).toMatchObject({ running: false });
  });
});
