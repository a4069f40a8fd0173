import {
  createQuickPrompt,
  deleteQuickPrompt,
  listQuickPrompts,
  updateQuickPrompt,
} from '@bloom/access';
import { QuickPromptFields } from '@bloom/contracts';
import { code } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import { all, read } from '../../reads.ts';
import { cleaned, type ToolCall } from '../call.ts';
import { askOwner } from '../consent.ts';
import { oneNamed } from '../naming.ts';
import { bloomTool, Name } from '../tool.ts';

const prompt = Name.describe("A quick prompt's name or id.");

/** An agent sees those of its project's owner. */
async function accountFor(call: ToolCall): Promise<string> {
  const { caller } = call;
  if (caller.kind === 'person') return caller.id;
  return (await read(call, 'getProject', { id: caller.project })).owner;
}

async function promptNamed(call: ToolCall, wanted: string) {
  const account = await accountFor(call);
  const known = await listQuickPrompts(call.log, account);
  return { account, ...oneNamed('quick prompt', known, wanted) };
}

/** Quick prompts belong to no project and questions do, so from outside the newest one carries it. */
async function projectToAskIn(call: ToolCall): Promise<string> {
  const { caller } = call;
  if (caller.kind === 'agent') return caller.project;
  const own = (await all(call, 'listProjects')).filter(({ owner }) => owner === caller.id);
  const newest = own.findLast(({ status }) => status !== 'archived') ?? own.at(-1);
  if (newest) return newest.id;
  throw new HttpProblem(
    409,
    'That needs the owner, who has no project to be asked in. They can do it in the dashboard.',
  );
}

const ask = async (call: ToolCall, to: string, quoting?: string) =>
  askOwner(call, { project: await projectToAskIn(call), to, quoting });

export const quickPromptTools = [
  bloomTool(['owner', 'agent'], {
    name: 'quick_prompt_list',
    description: 'List the quick prompts: saved instructions, which all projects share.',
    input: {},
    effect: 'reads',
    run: async (call) => ({ prompts: await listQuickPrompts(call.log, await accountFor(call)) }),
  }),

  bloomTool(['owner', 'agent'], {
    name: 'quick_prompt_create',
    description:
      'Save a quick prompt for all projects. From inside a workspace it asks the owner first.',
    input: QuickPromptFields.shape,
    effect: 'changes',
    async run(call, args) {
      const { name, text } = await cleaned(call, args);
      // One click would send an agent's words to the agents of every other project.
      if (call.caller.kind === 'agent')
        await ask(call, `save the quick prompt ${code(name)}`, text);
      return createQuickPrompt(call.log, await accountFor(call), { name, text });
    },
  }),

  bloomTool(['owner', 'agent'], {
    name: 'quick_prompt_update',
    description:
      "Change a quick prompt's name or text. The old ones are lost, so it asks the owner first.",
    input: { prompt, ...QuickPromptFields.partial().shape },
    effect: 'destroys',
    async run(call, args) {
      const { name, text } = await cleaned(call, args);
      if ((name ?? text) === undefined)
        throw new HttpProblem(422, 'Give a new name or a new text.');
      const { account, id, name: old } = await promptNamed(call, args.prompt);
      const changes = [name && `name it ${code(name)}`, text && 'replace its text with this'];
      const to = `change the quick prompt ${code(old)}: ${changes.filter(Boolean).join(', and ')}`;
      await ask(call, to, text);
      return updateQuickPrompt(call.log, account, id, { name, text });
    },
  }),

  bloomTool(['owner', 'agent'], {
    name: 'quick_prompt_delete',
    description: 'Delete a quick prompt from all projects. It asks the owner first.',
    input: { prompt },
    effect: 'destroys',
    async run(call, args) {
      const { account, id, name } = await promptNamed(call, args.prompt);
      await ask(call, `delete the quick prompt ${code(name)}`);
      await deleteQuickPrompt(call.log, account, id);
      return { id, name, deleted: true };
    },
  }),
];
