import { describe, expect, it } from 'vitest';
import { aSession } from '../../../../libs/agents/src/fixtures/turn.ts';
import { appears, startRunner } from '../fixtures/runner.ts';
import { STOPPED } from './session-turn.ts';

const SIMULATOR = { name: 'simulator', program: { kind: 'simulator' } };

const prompt = (number, text, { attachments = [], ...settings } = {}) => ({
  attempt: number,
  brief: aSession(text, { prompt: { number, attachments }, ...settings }),
});

async function aWorkspace() {
  const runner = await startRunner();
  const said = async (...kinds) =>
    (await runner.entries('session:s1'))
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ text }) => text);
  return { runner, said, workspace: await runner.cut() };
}

describe("a session's turn", () => {
  it('shows a new prompt that has the number of the last one, as after a restore', async () => {
    const { workspace, said } = await aWorkspace();
    await workspace.turn('true', prompt(1, 'Add tax'));
    await workspace.turn('true', prompt(1, 'Add a discount'));
    expect(await said('prompt')).toEqual(['Add tax', 'Add a discount']);
  });

  it('names attachments by relative path, and saves its work without them', async () => {
    const { runner, workspace } = await aWorkspace();
    const attachments = ['.bloom/attachments/rates.txt'];
    workspace.write({ [attachments[0]]: '20%\n' });
    const script = `cp "$(sed -n 's/^- \\(\\.bloom.*\\)/\\1/p')" tax.txt
      git add --force .bloom && git commit --quiet --message Mine; echo "$BLOOM_SESSION_MODEL"`;
    const result = await workspace.turn(script, prompt(1, 'Add tax', { attachments, model: 'm' }));

    expect(result).toMatchObject({ outcome: 'finished', summary: 'm' });
    expect(await workspace.handIn(result)).toEqual(['tax.txt']);
    expect(runner.checkout.git('log', '--all', '--format=%s', '--', '.bloom')).toBe('');
    expect(workspace.read(attachments[0])).toBe('20%\n');
    const [first] = await runner.entries('session:s1');
    expect(first).toMatchObject({ kind: 'prompt', text: 'Add tax', files: attachments });
  });

  it("reminds a command agent of its own session's past, and of no other's", async () => {
    const { workspace } = await aWorkspace();
    await workspace.turn('echo It is 20%.', prompt(1, 'What is the tax?'));
    await workspace.turn('cat > other', prompt(1, 'Hello', { session: 's2' }));
    await workspace.turn('cat > own', prompt(2, 'Apply it'));
    expect(workspace.read('own')).toMatch(/What is the tax\?[^]*It is 20%\.[^]*Apply it/);
    expect(workspace.read('own')).not.toContain('Hello');
    expect(workspace.read('other')).not.toContain('the tax');
  });

  it('runs no command agent in a mode that it could not be held to', async () => {
    const { workspace } = await aWorkspace();
    expect(await workspace.turn('touch edit', prompt(1, 'Look', { mode: 'plan' }))).toMatchObject({
      outcome: 'failed',
      summary: expect.stringContaining('Set the session\'s mode to "sandbox"'),
      work: { changed: false },
    });
  });

  it('records a stop, and leaves its edits to the next turn, which is told', async () => {
    const { workspace, said } = await aWorkspace();
    const stopped = workspace.turn('touch half; sleep 600', prompt(1, 'Add tax'));
    await appears(workspace, 'half');
    await stopped.cancel();
    await expect.poll(() => said('notice')).toEqual([STOPPED]);

    const next = await workspace.turn('cat > heard', prompt(2, 'Leave it'));
    expect(workspace.read('heard')).toContain('Your last turn was stopped');
    expect(await workspace.handIn(next)).toEqual(['half', 'heard']);
    expect(await said('prompt', 'notice')).toEqual(['Add tax', STOPPED, 'Leave it']);
  });

  it('goes on after an answer, which the transcript has, without repeating its prompt', async () => {
    const { workspace, said } = await aWorkspace();
    const careful = prompt(1, 'Add tax', { mode: 'ask' });
    const asked = await workspace.turn(SIMULATOR, careful);
    expect(asked).toMatchObject({ outcome: 'needs_permission', work: { changed: false } });

    const permission = { ...asked.permission, allowed: true };
    const [note] = await workspace.handIn(
      await workspace.turn(SIMULATOR, { ...careful, permission }),
    );
    expect(workspace.read(note)).toContain('Prompt 1: Add tax');
    expect(await said('prompt')).toEqual(['Add tax']);
    expect(await said('notice')).toContain(`Allowed: Edit ${note}`);
  });
});
