import { checksOf, checksPassed, summarizeReports } from '@bloom/domain';
import { z } from 'zod';
import { projectDiff } from '../../project-diff.ts';
import { all, read } from '../../reads.ts';
import { settled, write } from '../call.ts';
import { projectNamed } from '../naming.ts';
import { bloomTool, Name, projectTool } from '../tool.ts';

/** Less than the minute after which many clients give up. */
const WAIT_MS = 45_000;

const PATCH_CHARACTERS = 100_000;

// An agent has none of these: an engineer must not see the checks of its own work.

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
    name: 'project_diff',
    description:
      "Give a project's own change to each repo, without other people's: what it has landed, and what its feature's branch has yet to land. `cut` says that the patches are only the start.",
    input: { stat: z.boolean().default(false).describe('Only the files and their counts.') },
    effect: 'reads',
    async run(call, { stat }, { id }) {
      let left = PATCH_CHARACTERS;
      const repos = (await projectDiff(call.log, id)).repos.map(({ patches, cut, ...rest }) => {
        if (stat) return rest;
        const shown = patches.flatMap(({ base, patch }) => {
          const start = patch.slice(0, Math.max(left, 0));
          left -= patch.length;
          return start ? { base, patch: start } : [];
        });
        return { ...rest, patches: shown, cut: cut || (left < 0 && patches.length > 0) };
      });
      return { repos };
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
