import type { Behind, Remedy, Verification } from '@bloom/contracts';
import { evidenceBlock } from '../../kernel/excerpt.ts';
import { code, count, paragraphs } from '../../kernel/wording.ts';

/** Each part follows "to". */
export function describeRemedy({ setup, verify, grants }: Remedy): string {
  const { env = [], read = [], write = [], network = [] } = grants ?? {};
  return [
    setup && `make ${code(setup)} the setup`,
    verify && `make ${code(verify)} the verify command`,
    env.length > 0 && `grant the variable ${env.map(code).join(', ')}`,
    read.length > 0 && `grant reading ${read.map(code).join(', ')}`,
    write.length > 0 && `grant writing ${write.map(code).join(', ')}`,
    network.length > 0 && `open ${network.map(code).join(', ')} after all`,
  ]
    .filter(Boolean)
    .join(' and ');
}

export function describeRedBase(branch: string, repo: string, { cause, output }: Verification) {
  const step = cause?.step ?? 'verify';
  return paragraphs(
    `${code(branch)} of ${repo} fails ${step} as it stands, without any task's work. ${cause?.text ?? ''}`.trim(),
    // The evidence repeats the cause, for agents.
    evidenceBlock(cause?.text ? output.replace(` ${cause.text}`, '') : output),
  );
}

export function describeBehind({ branch, upstream, commits, ahead, obstacle }: Behind): string {
  const own =
    ahead > 0
      ? `, and has ${ahead} of its own. ${code('git pull')} on that branch brings them together`
      : '';
  return paragraphs(
    `${code(branch)} is ${count(commits, 'commit')} behind ${code(upstream)}${own}.`,
    obstacle,
  );
}
