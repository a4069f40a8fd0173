import { checksOf, checksPassed, summarizeReports } from '@bloom/domain';
import { all, read } from '../../reads.ts';
import { settled, write } from '../call.ts';
import { projectNamed } from '../naming.ts';
import { bloomTool, Name, projectTool } from '../tool.ts';

/** Less than the minute after which many clients give up. */
const WAIT_MS = 45_000;

// An agent has neither: an engineer must not see the checks of its own work.

export const reportTools = [
  bloomTool(['owner'], {
    name: 'report',
    description:
      "Give what a project built: each requirement with its status and its checks' output, the cost, and what needs a person. Only `proven` means that a check showed a requirement to be met.",
    input: {
      project: Name.optional().describe("A project's name or id. Unset: a summary of them all."),
    },
    effect: 'reads',
    async run(call, { project }) {
      if (project === undefined) return summarizeReports(await all(call, 'listReports'));
      return read(call, 'getReport', { id: (await projectNamed(call, project)).id });
    },
  }),

  projectTool({
    name: 'check_run',
    description:
      "Run a project's checks on its target's head, and give its report. `passed` is null if it has no checks, or if they are still running: then ask `report` until `checking.running` is false.",
    input: {},
    effect: 'changes',
    async run(call, _, { id }) {
      await write(call, 'runChecks', { id }, {});
      const look = () => read(call, 'getReport', { id });
      const report = await settled(call, id, look, ({ checking }) => !checking.running, WAIT_MS);
      const isKnown = checksOf(report).length > 0 && !report.checking.running;
      return { passed: isKnown ? checksPassed(report) : null, ...report };
    },
  }),
];
