import {
  caveatsOf,
  type MessageView,
  OwnersDocument,
  standsStill,
  Text,
  Title,
  WhyQuestion,
} from '@bloom/contracts';
import { z } from 'zod';
import { all, read } from '../../reads.ts';
import { settled, type ToolCall, write } from '../call.ts';
import { bloomTool, projectTool } from '../tool.ts';
import { describeProject, repoAt, RepoPath } from './projects.ts';

const LAST_MESSAGES = 5;

const describeMessage = ({ author, text, question, time }: MessageView) => ({
  author,
  text,
  question,
  time,
});

/** What has been said after `position`, once the Product Owner is done or has had half a minute. */
async function repliesAfter(call: ToolCall, id: string, position: number) {
  const look = () => read(call, 'getProject', { id });
  const project = await settled(
    call,
    id,
    look,
    (now) => now.composing === null && (now.repos.length > 0 || standsStill(now)),
  );
  // A message's id begins with the position of its commit.
  const replies = (await all(call, 'listMessages', { id })).filter(
    (message) => parseInt(message.id) >= position && message.author !== 'owner',
  );
  const { composing } = project;
  return { ...describeProject(project), composing, replies: replies.map(describeMessage) };
}

const LATER = 'While `composing` is set, more is to come: read it with project_status.';

export const productOwnerTools = [
  bloomTool(['owner'], {
    name: 'project_start',
    description: `Give the Product Owner an idea, which it turns into a PRD and a plan for approval. ${LATER}`,
    input: {
      idea: Text,
      document: OwnersDocument.optional().describe(
        'A PRD or a specification that the owner has written, whole. Its wording is kept.',
      ),
      name: Title.optional(),
      path: RepoPath.optional().describe(
        "The full path of a git repo on Bloom's machine. Unset: Bloom makes one of its own.",
      ),
    },
    effect: 'changes',
    async run(call, { idea: message, path, ...rest }) {
      const repos = path === undefined ? undefined : [repoAt(path)];
      const { id, warnings } = await write(call, 'startProject', {}, { ...rest, message, repos });
      return { ...(await repliesAfter(call, id, 0)), warnings };
    },
  }),

  projectTool({
    name: 'project_say',
    description: `Talk to a project's Product Owner in the owner's name. Words of approval approve the PRD, plan, proposal or decision that is open, and "no" declines it, so send those only on their word. ${LATER}`,
    input: { text: Text },
    effect: 'changes',
    async run(call, { text }, { id }) {
      const { position } = await write(call, 'say', { id }, { text, byTool: true });
      return repliesAfter(call, id, position);
    },
  }),

  projectTool({
    name: 'project_status',
    description:
      "Give a project's state, its tasks, what each waits for, its agents' caveats, its spend and its last messages.",
    input: {},
    effect: 'reads',
    async run(call, _, project) {
      const { id, composing, needsPerson, openQuestions, taskCounts, spentUsd, budgetUsd } =
        project;
      const [tasks, messages] = await Promise.all([
        all(call, 'listTasks', { id }),
        all(call, 'listMessages', { id }),
      ]);
      return {
        ...describeProject(project),
        ...{ composing, needsPerson, openQuestions, taskCounts, spentUsd, budgetUsd },
        tasks: tasks.map(({ id, title, status, stage, waitingFor }) => ({
          id,
          title,
          status,
          stage,
          waitingFor,
        })),
        caveats: caveatsOf(tasks),
        messages: messages.slice(-LAST_MESSAGES).map(describeMessage),
      };
    },
  }),

  projectTool({
    name: 'why',
    description:
      'Trace a file or a line to the task, review, requirement and decisions that it came from.',
    input: {
      path: WhyQuestion.shape.path,
      line: z.int().positive().optional().describe('Unset: the whole file.'),
      repo: WhyQuestion.shape.repo.describe('Needed where the project has several.'),
    },
    effect: 'reads',
    run: (call, { path, line, repo }, { id }) =>
      read(call, 'why', {}, { project: id, path, line, repo }),
  }),
];
