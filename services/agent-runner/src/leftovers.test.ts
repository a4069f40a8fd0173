import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { identify, isRunning } from '@bloom/sandbox';
import { describeWith, scratchFolder, smallDisk, testLogger } from '@bloom/testing';
import { expect, it, onTestFinished } from 'vitest';
import { ProcessTree } from '../../../libs/sandbox/src/processes/trees.ts';
import { clearLeftovers } from './leftovers.ts';
import { placesIn, processesIn } from './places/places.ts';
import { writeRecord } from './places/records.ts';

describeWith('bwrap', 'a runner that starts on a full disk', (bubblewrap) => {
  it("still ends a dead runner's agent", async () => {
    const disk = await smallDisk(bubblewrap, scratchFolder(), 4);
    const places = placesIn(disk.path);
    const place = join(places.folder, 'ws_1');
    mkdirSync(processesIn(place), { recursive: true });
    const runner = { pid: process.pid, startedAt: 'another time' };
    writeRecord(join(place, 'holder.json'), { hold: 'earlier', runner });
    const options = { cwd: '/', env: { PATH: process.env.PATH }, wrapped: false, extraPipes: 0 };
    const tree = new ProcessTree(processesIn(place), ['cat'], options);
    onTestFinished(() => tree.end());
    const agent = identify(tree.child.pid);

    disk.fill();
    const folders = { workspaces: join(disk.path, 'workspaces') };
    await clearLeftovers({ places, folders, logger: testLogger() });
    expect(isRunning(agent)).toBe(false);
  });
});
