import { findNatsServer } from '@bloom/nats-server';
import { builtBloom, describeWith, natsProgram } from '@bloom/testing';
import { expect, inject, it } from 'vitest';
import { launchChaos } from './launch.ts';
import { describeReport } from './report.ts';
import { PROCESSES } from './scenario.ts';

function survives(faults, program, options) {
  it(
    `survives a kill of every process and ${faults}, with the sandbox ${options.sandbox}`,
    { timeout: 600_000 },
    async ({ signal }) => {
      const report = await launchChaos({
        bloom: builtBloom(),
        buildFolder: inject('buildFolder'),
        server: await findNatsServer({ named: program(), cache: '' }),
        tasks: 6,
        kills: PROCESSES.length,
        signal,
        tell() {},
        ...options,
      });

      expect(Object.values(report.faults).flat(), describeReport(report)).toEqual([]);
      expect(report.kills).toEqual(Object.fromEntries(PROCESSES.map((name) => [name, 1])));
      expect(report).toMatchObject({ fills: options.fills, restores: options.restores });
      expect(report.restoredFiles > 0).toBe(options.restores > 0);
    },
  );
}

describeWith('bwrap', 'on the server that Bloom gets', () => {
  survives('a full disk', natsProgram, { seed: 1, sandbox: 'auto', fills: 2, restores: 0 });
});

describeWith('the newest nats-server', 'on the newest server', (program) => {
  // With no sandbox, nothing but Bloom's own records can end what a killed runner left.
  survives('a restore', () => program, { seed: 2, sandbox: 'off', fills: 0, restores: 1 });
});
