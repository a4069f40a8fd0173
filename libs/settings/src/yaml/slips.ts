import { type FileProblem, isError } from './problems.ts';
import type { YamlFile } from './read.ts';

/** What copying from a page or a chat leaves behind. YAML's own errors point elsewhere. */
const SLIPS = [
  {
    pattern: /^[ -]*(?:\w+:)?\u00a0/m,
    message: 'This line has a no-break space, which YAML reads as a letter.',
    hint: 'Replace each with an ordinary space.',
  },
  {
    pattern: /^```/m,
    message: 'This line is a Markdown code fence.',
    hint: 'Remove the ``` lines.',
  },
];

/** Likely causes of `problems`. Inside a block of text the same things are harmless. */
export function slipsBehind(problems: FileProblem[], { file, text }: YamlFile): FileProblem[] {
  if (problems.length === 0) return [];
  const severity = problems.some(isError) ? 'error' : 'warning';
  return SLIPS.flatMap(({ pattern, message, hint }) => {
    const index = text.search(pattern);
    if (index === -1) return [];
    const line = text.slice(0, index).split('\n').length;
    return { severity, file, line, column: 1, message, hint };
  });
}
