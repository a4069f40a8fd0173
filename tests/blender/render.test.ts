import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Scene } from '@bloom/contracts';
import { findProgram, scratchFolder, startDesigning } from '@bloom/testing';
import { beforeAll, expect, it } from 'vitest';
import { BLENDER_SCRIPT } from '../../services/agent-runner/src/installation.ts';
import { pixelsOf } from './fixtures/png.ts';

const blender = findProgram('blender');
const DEADLINE_MS = 900_000;

beforeAll(() => expect(blender, 'Install Blender, as with `apt install blender`').toBeTruthy());

/** The share of a picture in which one of red, green and blue clearly leads. */
function shares(png, name) {
  const kept = process.env.BLOOM_TEST_SCREENSHOTS;
  if (kept) writeFileSync(join(kept, `${name}.png`), png);
  const pixels = pixelsOf(png);
  expect(pixels).toHaveLength(640 * 480);
  const [red, green, blue] = [0, 1, 2].map((lead) => {
    const leads = (pixel) => pixel.every((part, at) => at === lead || pixel[lead] > part + 20);
    return pixels.filter(leads).length / pixels.length;
  });
  return { red, green, blue };
}

it("renders each study's scene in the sandbox", { timeout: DEADLINE_MS }, async () => {
  const env = {
    BLOOM_DESIGN_SURFACES: 'asset_render',
    BLOOM_SANDBOX: process.platform === 'linux' ? 'required' : 'auto',
  };
  const { task, get, read } = await startDesigning(env);
  const surface = async () => (await read()).design?.surfaces[0];
  await expect
    .poll(async () => (await surface())?.status, { timeout: DEADLINE_MS, interval: 500 })
    .toMatch(/shown|failed/);
  const { pictures, ...result } = await surface();
  expect(result).toMatchObject({ status: 'shown', note: '' });

  // The fake model's A stands on a green cylinder, and its B on a blue cube.
  const [a, b] = await Promise.all(
    pictures.map(async ({ image, study }) => {
      const response = await get(`${task}/pictures/${image.name.split('/').at(-1)}`);
      expect(response.headers.get('content-type')).toBe('image/png');
      return shares(Buffer.from(await response.arrayBuffer()), `render-${study}`);
    }),
  );
  expect(Math.min(a.green, b.blue)).toBeGreaterThan(0.03);
  expect([a.blue, b.green]).toEqual([0, 0]);
});

it('draws every shape, far from the origin too', { timeout: DEADLINE_MS }, () => {
  const objects = Scene.shape.objects.element.shape.shape.options.map((shape, index) => ({
    shape,
    position: [900 + (index % 3) * 12, 0, index < 3 ? 12 : 0],
    size: [10, 10, { torus: 3, plane: 0 }[shape] ?? 10],
    rotation: [index < 4 ? 0 : 90, 0, 0],
    colour: ['#cc2222', '#22cc22', '#2222cc'][index % 3],
  }));
  const home = scratchFolder();
  const file = join(home, 'shapes.png');
  const options = ['-b', '--factory-startup', '--python-exit-code', '1'];
  const { status, stderr } = spawnSync(blender, [...options, '-P', BLENDER_SCRIPT, '--', file], {
    input: JSON.stringify({ objects }),
    env: { HOME: home, PATH: '/usr/bin:/bin' },
  });
  expect(status, String(stderr)).toBe(0);
  const { red, green, blue } = shares(readFileSync(file), 'shapes');
  expect(Math.min(red, green, blue)).toBeGreaterThan(0.02);
});
