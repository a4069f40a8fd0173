import type { Check, CheckRun, JobInput, JobResult } from '@bloom/contracts';
import { type Adviser, type Consultation, investigate } from '../consult.ts';
import { fence } from '../fence.ts';
import { FindingsReply } from '../replies.ts';
import { citationCheck, describeRepo } from '../repos.ts';
import { leavesRepo } from '../rules/tasks.ts';
import { codeToolsOf } from '../tools/definitions.ts';

type Input = JobInput<'JudgeFailures'> & {
  /** The text of each failing check, by its id. */
  texts: Record<string, string>;
  /** Screenshots of the failing runs. */
  images: Consultation<unknown>['images'];
};

const TEXT_CHARACTERS = 20_000;

const shown = ({ outcome, output, files }: CheckRun) => ({
  outcome,
  output,
  files: files.map(({ name }) => name),
});

function describeCheck(check: Check & { before?: CheckRun; now: CheckRun }, { texts }: Input) {
  const { id, name, stays, byOwner, before, now } = check;
  const about = { id, name, stays, writtenBy: byOwner ? 'the owner' : 'the tester' };
  return [
    fence('check', { ...about, beforeTheProject: before ? shown(before) : null, now: shown(now) }),
    fence('its-text', texts[id]?.slice(0, TEXT_CHARACTERS) ?? ''),
  ];
}

function findingProblems({ findings }: FindingsReply, { failures }: Input): string[] {
  const failing = failures.flatMap(({ checks }) => checks.map(({ id }) => id));
  const named = findings.flatMap(({ checks }) => checks);
  const timesNamed = (id: string) => named.filter((other) => other === id).length;
  return [
    ...named.flatMap((id) =>
      failing.includes(id) ? [] : `"${id}" is not the id of a failing check.`,
    ),
    ...failing.flatMap((id) =>
      timesNamed(id) === 1 ? [] : `Put the check ${id} in exactly one finding.`,
    ),
    ...findings.flatMap(({ fault, fix }) =>
      (fault === 'product') === (fix !== null)
        ? []
        : 'Give a `fix` where the fault is `product`, and null otherwise.',
    ),
    ...findings
      .flatMap(({ fix }) => fix?.paths.filter(leavesRepo) ?? [])
      .map((path) => `Give the path "${path}" from the repo's top.`),
  ];
}

export async function judgeFailures(
  input: Input,
  adviser: Adviser,
): Promise<JobResult<'JudgeFailures'>> {
  const { failures, images } = input;
  // What failed when the job was asked for has been settled since.
  if (failures.length === 0) return { findings: [] };
  const citationProblems = citationCheck(adviser);
  const { findings } = await investigate<FindingsReply>(
    adviser,
    codeToolsOf(adviser.access),
    async (hasTools) => ({
      job: 'JudgeFailures',
      doing: 'work out why checks fail',
      prompts: ['judge-failures'],
      background: [
        await describeRepo(adviser, hasTools, ''),
        fence('decisions', input.decisions),
        fence('prd', input.prd),
      ],
      images,
      material: failures.flatMap(({ checks, ...failure }) => [
        fence('failure', failure),
        ...checks.flatMap((check) => describeCheck(check, input)),
      ]),
      request: 'Why does each check fail, and what is to be done?',
      schema: FindingsReply,
      check: async (reply) => [
        ...findingProblems(reply, input),
        ...(await citationProblems(
          reply.findings.flatMap(({ fix }) => (fix ? { ...fix, id: fix.title } : [])),
        )),
      ],
    }),
  );
  return {
    findings: findings.map(({ fix, ...finding }) => ({ ...finding, fix: fix ?? undefined })),
  };
}
