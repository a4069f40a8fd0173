import { type CodeTool, codeTools, type Reading } from '@bloom/contracts';
import { z } from 'zod';
import { piecesOf } from '../pieces.ts';
import type { Access } from './access.ts';
import { toolInputs, type ToolName } from './inputs.ts';

export interface ToolDefinition {
  name: ToolName;
  description: string;
  input: z.ZodObject;
  /** Given input that fits. An error ends the job, so what the model did wrong is a `Reading`. */
  run(input: never): Reading | Promise<Reading>;
}

export const defineTool = <Name extends ToolName>(tool: {
  name: Name;
  description: string;
  run(input: z.infer<(typeof toolInputs)[Name]>): Reading | Promise<Reading>;
}): ToolDefinition => ({ ...tool, input: toolInputs[tool.name] });

const DESCRIPTIONS: Record<CodeTool, string> = {
  list_files:
    "Lists the repo's files. Where there are too many, it lists folders with their counts.",
  search:
    'Finds the lines that match a regular expression, with their files and numbers. A pattern with no capital letter ignores case. Use it to find where something is defined, and who calls it.',
  read_file:
    'Reads a file, or some of its lines, with their numbers. It also shows PNG, JPEG, GIF and WebP images.',
  history:
    'Lists the commits that changed a file, a folder or one line, with their messages. Where Bloom wrote the code, it adds the task, requirements and decisions behind it.',
};

/** The tools that every role has. With several repos, each call names one. */
export function codeToolsOf(access: Access | undefined): ToolDefinition[] {
  const repos = access?.repos ?? [];
  const [first] = repos;
  if (!first) return [];
  const choice = repos.length > 1 && { repo: z.enum(repos.map(({ name }) => name)) };
  return (Object.keys(codeTools) as CodeTool[]).map((name) => ({
    name,
    description: DESCRIPTIONS[name],
    input: z.object({ ...choice, ...codeTools[name].shape }),
    run: ({ repo, ...input }: { repo?: string }) =>
      (repos.find((each) => each.name === repo) ?? first).call(name, input),
  }));
}

export const runToolOf = ({ run }: Access): ToolDefinition[] =>
  run
    ? [
        defineTool({
          name: 'run',
          description:
            "Runs a shell command at the top of a throwaway checkout of the change, in a sandbox, and gives its output and exit status. The repo's `setup` has run there. Files that you write stay until this review ends, and the other tools never see them. A command has ten minutes, and whatever it starts ends with it.",
          run: ({ command }) => run(command),
        }),
      ]
    : [];

export const taskToolOf = ({ readTask }: Access): ToolDefinition[] =>
  readTask
    ? [
        defineTool({
          name: 'read_task',
          description:
            "Reads one of this project's tasks: its `diff`, merged or not; the `log` of what its agent and its checks did; or its `reviews`, with its instructions and its agent's summary.",
          async run({ task, part, page }) {
            const whole = await readTask(task, part);
            if (whole.isError) return whole;
            const pages = piecesOf(whole.text);
            return pageOf(pages, page ?? (part === 'log' ? pages.length : 1));
          },
        }),
      ]
    : [];

function pageOf(pages: string[], page: number): Reading {
  const text = pages[page - 1];
  if (text === undefined) return { text: `There are only ${pages.length} pages.`, isError: true };
  return { text: pages.length > 1 ? `[Page ${page} of ${pages.length}]\n${text}` : text };
}
