import {
  caveatsOf,
  type MessageView,
  OwnersDocument,
  ProjectSettings,
  routes,
  standsStill,
  Text,
  Title,
  WhyQuestion,
} from '@bloom/contracts';
import { HttpProblem } from '@bloom/http';
import { z } from 'zod';
import { explain, readExplanation, stopExplanation } from '../../explanations.ts';
import { all, read } from '../../reads.ts';
import { asWrite, settled, type ToolCall, write } from '../call.ts';
import { projectNamed } from '../naming.ts';
import { bloomTool, Name, projectTool } from '../tool.ts';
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
      quick: routes.startProject.body.shape.quick,
      deliver: ProjectSettings.shape.deliver
        .unwrap()
        .optional()
        .describe('Land each task as it is ready, or the whole feature as one change.'),
    },
    effect: 'changes',
    async run(call, { idea: message, path, deliver, ...rest }) {
      const repos = path === undefined ? undefined : [repoAt(path)];
      const body = { ...rest, message, repos, settings: deliver && { deliver } };
      const { id, warnings } = await write(call, 'startProject', {}, body);
      return { ...(await repliesAfter(call, id, 0)), warnings };
    },
  }),

  projectTool({
    name: 'project_say',
    description: `Talk to a project's Product Owner in the owner's name. Words of approval approve the PRD, plan, proposal or decision that is open, and "no" declines it. Where the approval offers them, "feature" or "tasks" approves a plan to be delivered that way, and "PRD" asks for one in place of a small fix. So send those only on their word. ${LATER}`,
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
      "Give a project's state, its tasks, what each waits for, its agents' caveats, its spend, its last messages and any plan that waits for approval. A task with `revertedBy` has been taken out again.",
    input: {},
    effect: 'reads',
    async run(call, _, project) {
      const { id, composing, needsPerson, openQuestions, taskCounts, spentUsd, budgetUsd } =
        project;
      const [tasks, messages, { draftPlan }] = await Promise.all([
        all(call, 'listTasks', { id }),
        all(call, 'listMessages', { id }),
        read(call, 'getWorkflow', { id }),
      ]);
      return {
        ...describeProject(project),
        ...{ composing, needsPerson, openQuestions, taskCounts, spentUsd, budgetUsd },
        tally: project.tally,
        proofHeadline: project.proofHeadline,
        tasks: tasks.map(({ id, title, status, stage, waitingFor, revertedBy }) => ({
          id,
          title,
          status,
          stage,
          waitingFor,
          revertedBy,
        })),
        draftPlan,
        caveats: caveatsOf(tasks),
        messages: messages.slice(-LAST_MESSAGES).map(describeMessage),
      };
    },
  }),

  bloomTool(['owner'], {
    name: 'explain',
    description:
      "Have the Product Owner read a repo's committed code and answer a question, citing files and lines. Give `path` or `project`. It may take minutes, and counts against the owner's daily budget.",
    input: {
      question: Text,
      path: RepoPath.optional(),
      project: Name.optional().describe("A project's name or id."),
      repo: Name.optional().describe('Needed where the project has several.'),
    },
    // It spends money, so a client must not take it for harmless.
    effect: 'changes',
    async run(call, { question, path, project, repo }) {
      if ((path === undefined) === (project === undefined)) {
        throw new HttpProblem(422, 'Give either `path` or `project`.');
      }
      const about =
        project === undefined
          ? { repo: repoAt(path ?? '') }
          : {
              project: (await projectNamed(call, project)).id,
              repo: repo ? { name: repo } : undefined,
            };
      const { warnings, ...begun } = await explain(asWrite(call, {}, { question, ...about }));
      let view = begun;
      for (let seen = view.steps.length; view.status === 'reading'; seen += view.steps.length) {
        view = await (call.signal.aborted
          ? stopExplanation(call, view.id)
          : readExplanation(call, view.id, seen));
      }
      const { id, status, steps, problem, ...answered } = view;
      if (status === 'answered') return { ...answered, warnings };
      throw new HttpProblem(409, problem ?? 'It was stopped.');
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
