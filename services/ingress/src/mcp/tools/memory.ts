import { LessonText, WhichMemory } from '@bloom/contracts';
import { code, describeEntry } from '@bloom/domain';
import {
  acceptLesson,
  addLesson,
  entryNamed,
  listMemory,
  placeFor,
  removeMemory,
} from '../../memory.ts';
import { asWrite, type ToolCall } from '../call.ts';
import { askOwner } from '../consent.ts';
import { Name, projectTool } from '../tool.ts';

// A client's words are a model's, so each change is put to the owner. An agent has none of these.

const repo = WhichMemory.shape.repo.describe('Needed where the project has several.');
const entry = Name.describe('Its id, from memory_list.');

const asAsker = (call: ToolCall) => asWrite(call, {}, undefined);

/** The question is the project's, which its members read, so the entry must be of one of its repos. */
async function askAbout(call: ToolCall, project: string, id: string, to: string): Promise<void> {
  const found = await entryNamed(asAsker(call), id);
  await listMemory(asAsker(call), { project, repo: found.repo });
  await askOwner(call, { project, to, quoting: describeEntry(found.entry) });
}

export const memoryTools = [
  projectTool({
    name: 'memory_list',
    description:
      "List what Bloom has learned about a project's repos: lessons, the commands that passed, and earlier PRDs. A lesson that is `suggested` binds nobody.",
    input: {},
    effect: 'reads',
    run: async (call, _, { id }) => ({ repos: await listMemory(asAsker(call), { project: id }) }),
  }),

  projectTool({
    name: 'memory_add',
    description: 'Add a lesson, which binds all later work on the repo. It asks the owner first.',
    input: { text: LessonText, repo },
    effect: 'changes',
    async run(call, { text, repo }, { id: project }) {
      const { name } = await placeFor(asAsker(call), { project, repo }, text);
      const to = `add this lesson, for all later work on ${code(name)}`;
      await askOwner(call, { project, to, quoting: text });
      return addLesson(asAsker(call), { project, repo }, text);
    },
  }),

  projectTool({
    name: 'memory_accept',
    description: 'Accept a suggested lesson, so that it binds. It asks the owner first.',
    input: { entry },
    effect: 'changes',
    async run(call, { entry }, { id }) {
      await askAbout(call, id, entry, 'accept this lesson, for all later work on the repo');
      return acceptLesson(asAsker(call), entry);
    },
  }),

  projectTool({
    name: 'memory_remove',
    description: "Remove an entry from a repo's memory. It asks the owner first.",
    input: { entry },
    effect: 'destroys',
    async run(call, { entry }, { id }) {
      await askAbout(call, id, entry, "remove this from the repo's memory");
      return removeMemory(asAsker(call), entry);
    },
  }),
];
