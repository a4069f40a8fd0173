import { describe, expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';

async function givenApprovedWork() {
  const project = makeProject({ 'tax.txt': 'none\n' });
  const agent = await project.cut();
  agent.commit({ 'tax.txt': '20%\n', 'cart.txt': 'cart\n' });
  const { base, head } = await project.handIn(agent);
  const again = async () => (await project.handIn(agent, { approved: { base, head } })).difference;
  return { owner: project.owner, agent, again };
}

describe('work that was approved', () => {
  it('is the same change after the target is merged into it, and another after an edit', async () => {
    const { owner, agent, again } = await givenApprovedWork();
    agent.git('merge', '--quiet', '--no-edit', owner.commit({ 'other.txt': 'landed\n' }));
    expect(await again()).toEqual({ files: [], patch: '', cut: false });

    agent.commit({ 'tax.txt': '21%\n' });
    const { files, patch } = await again();
    expect(files).toEqual(['tax.txt']);
    expect(patch).toContain('-20%\n+21%');
  });

  it("differs by a conflict's resolution, even one that keeps its own side", async () => {
    const { owner, agent, again } = await givenApprovedWork();
    const theirs = owner.commit({ 'tax.txt': '5%\n' });
    agent.git('merge', '--quiet', '--no-edit', '--strategy=ours', theirs);
    expect(await again()).toMatchObject({
      files: ['tax.txt'],
      patch: expect.stringContaining('-5%'),
    });
  });
});
