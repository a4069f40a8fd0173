import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TaskSpec } from '@bloom/contracts';
import { getBlob } from '@bloom/event-log';
import { describeWith, PNG, scratchFolder, startFigma, studiesReply } from '@bloom/testing';
import { describe, expect, it } from 'vitest';
import { startRunner } from '../fixtures/runner.ts';
import { filesLinkedBy } from './figma/links.ts';

const taskWith = (instructions) => TaskSpec.parse({ id: 'look', title: 'The cart', instructions });
const link = (key, frame) => `https://www.figma.com/design/${key}/Shop?node-id=${frame}&t=x`;

/** Each study's scene is one cube, of the colour given. */
function showing(surface, { text = '', hash = 'one', colours = [] } = {}) {
  const design = studiesReply('Tabs', 'Wizard');
  const cube = { shape: 'cube', position: [0, 0, 0], size: [1, 1, 1], rotation: [0, 0, 0] };
  colours.forEach((colour, at) => (design.studies[at].scene = { objects: [{ ...cube, colour }] }));
  return { surface, task: taskWith(text), design, hash };
}

describe('Figma', () => {
  it('reads links as people paste them', () => {
    const text = [
      `[${link('A', '1-2')}](${link('A', '1-3')}), and ${link('A', '1-2')}.`,
      '<https://figma.com/file/B/Old?type=design&amp;node-id=4%3A5>',
      'https://www.figma.com/design/B/branch/C/Shop https://figma.com.example.test/design/D/x',
    ];
    expect(filesLinkedBy(taskWith(text.join('\n')))).toEqual([
      { key: 'A', frames: ['1:2', '1:3'] },
      { key: 'B', frames: ['4:5'] },
      { key: 'C', frames: [] },
    ]);
  });

  it('exports what it can, comments once, and says what went wrong with no token in it', async () => {
    const figma = await startFigma({ Key: { '1:2': PNG, '1:3': Buffer.from('<html>') } });
    const { job, log } = await startRunner({ env: figma.env });
    const text = ['1-2', '1-3', '9-9'].map((frame) => link('Key', frame)).join(' ');
    const show = (more = {}) => job('ShowStudies', showing('ux_preview', { text, ...more }));

    figma.faults.push(503);
    await expect(show()).rejects.toMatchObject({ failure: { kind: 'environment' } });
    const { pictures, note } = await show();
    expect(pictures).toMatchObject([{ title: 'Frame 1:2', study: null }]);
    expect(await getBlob(log, pictures[0].image)).toEqual(PNG);
    expect(note).toMatch(/1:3: The download is not a PNG.*9:9: Figma could not render/);
    expect(figma.downloads).toEqual([{ token: undefined }, { token: undefined }]);

    await show();
    const message = expect.stringMatching(/A: Tabs.*B: Wizard.*recommends A/s);
    expect(figma.comments).toMatchObject([{ message, client_meta: { node_id: '1:2' } }]);
    await show({ hash: 'two' });
    expect(figma.comments).toHaveLength(2);

    expect(await show({ text: '' })).toEqual({
      pictures: [],
      note: 'The task links no Figma file.',
    });
    await expect(show({ text: link('Gone', '1-2') })).rejects.toThrow(/404.*Check the link/);
    figma.faults.push(403, 403);
    const { failure } = await show().catch((error) => error);
    expect(failure.kind).toBe('setup');
    expect(failure.message).toMatch(/403 \(Trouble with \[redacted\]\).*BLOOM_FIGMA_TOKEN/);
  });
});

it('says what to set where a surface is missing', async () => {
  const { job } = await startRunner({ env: { BLOOM_BLENDER: 'no-such-blender' } });
  const more = { text: link('Key', '1-2'), colours: ['#ffffff'] };
  await expect(job('ShowStudies', showing('ux_preview', more))).rejects.toThrow(
    'Set BLOOM_FIGMA_TOKEN',
  );
  await expect(job('ShowStudies', showing('asset_render', more))).rejects.toThrow(
    'set BLOOM_BLENDER',
  );
  expect((await job('ShowStudies', showing('asset_render'))).note).toMatch(/No study has a scene/);
});

// `npm run test:blender` has the real one. This writes a different file each time that it runs.
const STAND_IN = `#!/bin/sh
for out; do :; done
case $(cat) in
  *ff0000*) echo "Segmentation fault"; exit 3 ;;
  *00ff00*) exec tail -f /dev/null ;;
esac
{ printf '\\211PNG\\r\\n\\032\\n'; echo "$out"; env; ls "$HOME/../../.."; } >"$out"
`;

describeWith('sandbox', 'a stand-in for Blender, in the sandbox', () => {
  async function start(env) {
    const program = join(scratchFolder(), 'blender');
    writeFileSync(program, STAND_IN, { mode: 0o755 });
    const runner = await startRunner({
      sandbox: 'required',
      env: { BLOOM_BLENDER: program, ...env },
    });
    const show = (more) => runner.job('ShowStudies', showing('asset_render', more));
    return { ...runner, show };
  }

  it("renders once for each hash, sees nothing of Bloom's, and outlasts one study's crash", async () => {
    const { show, log, home } = await start({ BLOOM_FIGMA_TOKEN: 'a-token-for-figma' });
    writeFileSync(join(home, 'runner', 'private'), '');
    const colours = ['#ffffff', '#ff0000'];
    const first = await show({ colours });
    expect(first).toMatchObject({
      pictures: [{ study: 'A', title: 'Tabs', url: null }],
      note: 'Study B: Blender exited with 3: Segmentation fault',
    });
    const seen = String(await getBlob(log, first.pictures[0].image));
    expect(seen).toMatch(/^places$/m);
    expect(seen).not.toMatch(/a-token-for-figma|^private$/m);
    expect(await show({ colours })).toEqual(first);
    expect((await show({ colours, hash: 'two' })).pictures).not.toEqual(first.pictures);
  });

  it('is ended at its time limit', async () => {
    const { show } = await start({ BLOOM_BLENDER_TIMEOUT_MINUTES: '0.005' });
    await expect(show({ colours: ['#00ff00'] })).rejects.toThrow('ran past its time limit');
  });
});
