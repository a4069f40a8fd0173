import { isOperator } from '@bloom/access';
import { projectOfRepo, type ProjectView, Title } from '@bloom/contracts';
import { ANY_HOST } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { z } from 'zod';
import { askAt } from '../../panes/sites.ts';
import { all, read } from '../../reads.ts';
import { settled, type ToolCall, write } from '../call.ts';
import { bloomTool, projectTool } from '../tool.ts';

export const RepoPath = z.string().min(1).max(4096).describe("A full path on Bloom's machine.");

export const describeProject = ({
  id,
  name,
  status,
  hidden,
  waitingFor,
  repos,
  simulated,
}: ProjectView) => ({
  id,
  name,
  status,
  hidden,
  waitingFor,
  repos: repos.map(({ name, path, defaultBranch }) => ({ name, path, defaultBranch })),
  simulated,
});

/** Another account must not even learn what lies on the machine. */
export function repoAt({ log, caller }: ToolCall, path: string) {
  if (isOperator(caller)) return askAt(log, ANY_HOST, 'InspectRepo', { path });
  throw new HttpProblem(403, "Only Bloom's operator can name a path on its machine.");
}

const setHidden = (name: string, hidden: boolean, description: string) =>
  projectTool({
    name,
    description,
    input: {},
    effect: 'changes',
    async run(call, _, project) {
      await write(call, 'setHidden', { id: project.id }, { hidden });
      return describeProject({ ...project, hidden });
    },
  });

export const projectTools = [
  bloomTool(['owner'], {
    name: 'project_list',
    description: 'List your projects, hidden ones included.',
    input: {},
    effect: 'reads',
    run: async (call) => ({ projects: (await all(call, 'listProjects')).map(describeProject) }),
  }),

  bloomTool(['owner'], {
    name: 'project_add',
    description:
      'Make a project of a git repo that exists, to start workspaces in. It never runs `git init`. A repo that has a project gives that one.',
    input: { path: RepoPath, name: Title.optional().describe("Unset: the folder's name.") },
    effect: 'changes',
    async run(call, { path, name }) {
      const repo = await repoAt(call, path);
      const known = projectOfRepo(await all(call, 'listProjects'), repo);
      if (known) return { ...describeProject(known), added: false };

      const { id, warnings } = await write(call, 'startProject', {}, { name, repos: [repo] });
      const project = await settled(
        call,
        id,
        () => read(call, 'getProject', { id }),
        ({ repos, needsPerson }) => repos.length > 0 || needsPerson,
      );
      return { ...describeProject(project), added: true, warnings };
    },
  }),

  setHidden(
    'project_hide',
    true,
    "Leave a project out of the dashboard's sidebar. Nothing else changes.",
  ),
  setHidden('project_unhide', false, "Show a project in the dashboard's sidebar again."),
];
