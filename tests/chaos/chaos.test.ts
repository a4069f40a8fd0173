import { findNatsServer } from '@bloom/nats-server';
import { builtBloom, describeWith, natsProgram } from '@bloom/testing';
import { expect, it } from 'vitest';
import { describeReport } from './report.ts';
import { runChaos } from './run.ts';
import { PROCESSES } from './scenario.ts';

function survives(program, options) {
  it(
    `survives a kill of every process, with the sandbox ${options.sandbox}`,
    { timeout: 600_000 },
    async ({ signal }) => {
      const server = await findNatsServer({ named: program(), cache: '' });
      const size = { tasks: 6, kills: PROCESSES.length };
      const report = await runChaos({
        bloom: builtBloom(),
        server,
        signal,
        tell() {},
        ...size,
        ...options,
      });

      expect(Object.values(report.faults).flat(), describeReport(report)).toEqual([]);
      expect(report.kills).toEqual(Object.fromEntries(PROCESSES.map((name) => [name, 1])));
    },
  );
}

// With no sandbox, nothing but Bloom's own records can end what a killed runner left.
survives(natsProgram, { seed: 1, sandbox: 'off' });

describeWith('the newest nats-server', 'on the newest server', (program) => {
  survives(() => program, { seed: 2, sandbox: 'auto' });
});
