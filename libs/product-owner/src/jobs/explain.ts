import { type Adviser, investigate } from '../consult.ts';
import { fence } from '../fence.ts';
import { ExplainReply } from '../replies.ts';
import { describeRepo } from '../repos.ts';
import { codeToolsOf } from '../tools/definitions.ts';

/** `bloom explain`: answers a question about the adviser's repo. Each source is checked to be there. */
export function explainCode(question: string, adviser: Adviser): Promise<ExplainReply> {
  return investigate(adviser, codeToolsOf(adviser.access), async (hasTools) => ({
    job: 'Explain',
    doing: 'answer',
    prompts: ['explain'],
    background: [await describeRepo(adviser, hasTools)],
    material: [fence('message', question)],
    request: "Answer the owner's `message`.",
    schema: ExplainReply,
    check: ({ answer, sources }) => sourceProblems(adviser, [...sources, ...citedIn(answer)]),
  }));
}

/** As `src/tax.js:12` or `src/tax.js:12-20`. A name with no folder may be short for one, or a host. */
const CITATION = /(?<![\w:/.@-]|[)\]]\/)((?:[\w.@-]+\/)+[\w.@-]+):(\d+)(?:[-–](\d+))?/g;
const MOST_CITATIONS = 40;

const citedIn = (answer: string) =>
  [...answer.matchAll(CITATION)]
    .slice(0, MOST_CITATIONS)
    .map(([, path = '', from, to = from]) => ({ path, from: Number(from), to: Number(to) }))
    .filter(({ path }) => /\.[a-z]\w*$/i.test(path));

async function sourceProblems({ access }: Adviser, sources: ExplainReply['sources']) {
  const problems = [];
  for (const { path, from, to } of sources) {
    if (!Number.isInteger(from) || !Number.isInteger(to) || from < 1 || to < from) {
      problems.push(`${path}: lines count from 1, and \`to\` is not before \`from\`.`);
      continue;
    }
    const last = await access?.repos[0]?.call('read_file', { path, from: to, to });
    if (last?.isError) problems.push(`A source is not there. ${last.text}`);
  }
  return problems;
}
