import { basename } from 'node:path';
import { isOperator } from '@bloom/access';
import { projectOfRepo, type ProjectView, routes, Title } from '@bloom/contracts';
import { code, isOperatorsKey } from '@bloom/domain';
import { HttpProblem } from '@bloom/http';
import { z } from 'zod';
import { checkRole } from '../../guard.ts';
import { all, read } from '../../reads.ts';
import { repoSources } from '../../settings/sources.ts';
import { asWrite, settled, write } from '../call.ts';
import { askOwner } from '../consent.ts';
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

/** Named for its folder, which lets its config give it another name. */
export const repoAt = (path: string) => ({
  name:
    basename(path)
      .replace(/(?<=.)\.git$/, '')
      .slice(0, 200) || 'repo',
  path,
});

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

/** The settings that limit what is spent, and what may land. */
const SAFEGUARD = /^(budget_usd|merge|review|tester|client_approval_kinds)$|(^|\.)(setup|verify)$/;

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
      // Another account must not even learn what lies on the machine.
      if (!isOperator(call.caller)) {
        throw new HttpProblem(403, "Only Bloom's operator can name a path on its machine.");
      }
      const { repo } = await repoSources(asWrite(call, {}, undefined), repoAt(path));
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

  projectTool({
    name: 'config_set',
    description:
      "Change one setting of a project, on its owner's word. Keys and values are those of bloom.config.yaml. The owner is asked first about the budget, and about what work must pass.",
    input: routes.setSetting.body.omit({ folder: true }).shape,
    effect: 'changes',
    async run(call, setting, { id }) {
      const { key, value } = setting;
      // The caller is a model, which may have read the request somewhere.
      if (isOperatorsKey(key))
        throw new HttpProblem(403, `Only a person can change ${key}, with \`bloom config set\`.`);
      if (SAFEGUARD.test(key)) {
        await checkRole(call, call.caller, id, 'owner');
        await askOwner(call, {
          project: id,
          to: `set ${code(key)} to this`,
          quoting: value || '(unset)',
        });
      }
      return write(call, 'setSetting', { id }, setting);
    },
  }),

  projectTool({
    name: 'config_apply',
    description: 'Have a project take up what has changed in its config files.',
    input: {},
    effect: 'changes',
    run: (call, _, { id }) => write(call, 'applySettings', { id }, {}),
  }),

  projectTool({
    name: 'project_revert',
    description:
      'Take all that a project has landed out of its repos again, its documents too, and cancel its unfinished tasks. The owner is asked first. Follow it with project_status.',
    input: {},
    effect: 'destroys',
    async run(call, _, { id, name }) {
      await checkRole(call, call.caller, id, 'owner');
      const to = `revert all of ${code(name)}: take its code and documents out, and cancel its unfinished tasks`;
      await askOwner(call, { project: id, to });
      await write(call, 'revertProject', { id }, {});
      return describeProject(await read(call, 'getProject', { id }));
    },
  }),

  setHidden(
    'project_hide',
    true,
    "Leave a project out of the dashboard's sidebar. Nothing else changes.",
  ),
  setHidden('project_unhide', false, "Show a project in the dashboard's sidebar again."),
];
