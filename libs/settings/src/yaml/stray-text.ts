import { byPosition, type FileProblem, isError } from './problems.ts';
import type { YamlFile } from './read.ts';

/**
 * What a merge, or copying from a page or a chat, leaves behind. YAML's own errors point elsewhere.
 * After text that `derails` the parser, they are about lines that are right.
 */
const STRAY_TEXT = [
  {
    pattern: /^[ -]*(?:\w+:)?\u00a0/m,
    message: 'This line has a no-break space, which YAML reads as a letter.',
    hint: 'Replace each with an ordinary space.',
  },
  {
    pattern: /^```/m,
    message: 'This line is a Markdown code fence.',
    hint: 'Remove the ``` lines.',
    derails: true,
  },
  {
    pattern: /^(<{7}|={7}|>{7})(\s|$)/m,
    message: 'This line marks a git conflict.',
    hint: 'Resolve it, and remove the <<<<<<<, ======= and >>>>>>> lines.',
    derails: true,
  },
];

/** `problems` and their likely causes, in order. Inside a block of text the same things are harmless. */
export function withStrayText(problems: FileProblem[], { file, text }: YamlFile): FileProblem[] {
  if (problems.length === 0) return [];
  const severity = problems.some(isError) ? 'error' : 'warning';
  const found = STRAY_TEXT.filter(({ pattern }) => pattern.test(text));
  const causes = found.map(({ pattern, message, hint }): FileProblem => {
    const line = text.slice(0, text.search(pattern)).split('\n').length;
    return { severity, file, line, column: 1, message, hint };
  });
  const isDerailed = severity === 'error' && found.some(({ derails }) => derails);
  return [...causes, ...(isDerailed ? [] : problems)].sort(byPosition);
}
