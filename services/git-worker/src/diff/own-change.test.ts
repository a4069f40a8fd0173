import { hostRequests } from '@bloom/contracts';
import { describe, expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';

function givenShop(files = { 'README.md': 'Shop\n' }) {
  const project = makeProject(files);
  const landings = [];
  const land = async (id, edits) =>
    void landings.push({ commit: await project.land(project.work(id, edits)) });
  const diff = async (more = {}) => {
    const question = { project: 'shop01', repo: project.repo, landings, ...more };
    return hostRequests.DiffProject.result.parse(await project.ask.DiffProject(question));
  };
  return { ...project, landings, land, diff };
}

const editsOf = ({ patches }) => patches.map(({ patch }) => patch.match(/^[+-](?![+-]).*/gm));

describe("a project's own change", () => {
  it("is one patch without other people's commits, and names a landing that is lost", async () => {
    const { owner, land, landings, diff } = givenShop();
    const start = owner.git('rev-parse', 'main');
    await land('a', { 'tax.js': 'draft\n' });
    owner.commit({ 'theirs.js': 'theirs\n' });
    landings.push({ commit: 'a'.repeat(40) });
    await land('b', { 'tax.js': 'final\n', 'tips.js': 'tips\n' });
    const found = await diff();
    expect(editsOf(found)).toEqual([['+final', '+tips']]);
    expect(found).toMatchObject({
      patches: [{ base: start }],
      files: [{ path: 'tax.js', added: 1, removed: 0 }, { path: 'tips.js' }],
      total: { files: 2, added: 2, removed: 0 },
      cut: false,
      lost: ['a'.repeat(40)],
    });
  });

  it.each([
    ['edits', 'ours\n', ['-theirs', '+ours']],
    ['undoes', 'Shop\n', ['-theirs', '+Shop']],
  ])("begins a new patch where it %s someone else's line", async (_, text, edits) => {
    const { owner, land, diff } = givenShop();
    await land('a', { 'tax.js': 'tax\n' });
    const theirs = owner.commit({ 'README.md': 'theirs\n' });
    await land('b', { 'README.md': text });
    const found = await diff();
    expect(editsOf(found)).toEqual([['+tax'], edits]);
    expect(found.patches[1].base).toBe(theirs);
  });

  it("has a feature's branch, without what that took in from its target", async () => {
    const { owner, land, diff } = givenShop();
    await land('a', { 'tax.js': 'tax\n' });
    owner.git('switch', '--quiet', '-c', 'feature');
    owner.git('mv', 'README.md', 'SHOP.md');
    owner.commit({ 'tips.js': 'tips\n' });
    owner.git('switch', '--quiet', 'main');
    owner.commit({ 'theirs.js': 'theirs\n' });
    owner.git('switch', '--quiet', 'feature');
    owner.git('merge', '--quiet', '--no-edit', 'main');
    owner.git('switch', '--quiet', 'main');
    owner.commit({ 'later.js': 'later\n' });
    const found = await diff({ feature: { branch: 'feature', target: 'main' } });
    expect(editsOf(found)).toEqual([['+tax', '+tips']]);
    expect(found.files.map(({ path }) => path)).toEqual(['SHOP.md', 'tax.js', 'tips.js']);
    expect((await diff({ feature: { branch: 'gone', target: 'main' } })).lost).toEqual(['gone']);
  });

  it('hides secrets, and cuts a long patch while it counts every line', async () => {
    const secret = 'kq83Zp1xVb72LmNw04RtYc65';
    const { stored, land, diff } = givenShop({ 'a.js': `key = '${secret}'\n` });
    stored.SHOP_API_KEY = secret;
    await land('a', { 'a.js': 'key = env\n', 'big.txt': '"\u0001é"\n'.repeat(150_000) });
    const found = await diff();
    expect(found.patches[0].patch).toContain("-key = '");
    expect(found.patches[0].patch).not.toContain(secret);
    expect(found).toMatchObject({ cut: true, total: { added: 150_001 } });
    expect(Buffer.byteLength(JSON.stringify(found))).toBeLessThan(2.2 * 2 ** 20);
  });
});
