import { TaskStatus } from '../planning.ts';
import { AsOf, At } from './past.ts';
import { ProjectView, TaskView } from './resources.ts';
import { forAgents, List, page, Read, read } from './route.ts';

const project = '/api/projects/:id';
const task = `${project}/tasks/:task` as const;
const at = At.optional().describe('As it was at this position or time.');

/** The routes that most commands begin with, apart so that they load without the rest. */
export const commonReads = {
  listProjects: read('/api/projects', 'List projects', List, page(ProjectView)),
  getProject: forAgents(
    read(
      project,
      'Read a project',
      Read.extend({ at }),
      ProjectView.extend({ asOf: AsOf.optional() }),
    ),
  ),
  listTasks: forAgents(
    read(
      `${project}/tasks`,
      'List tasks, in the order of the plan',
      List.extend({ status: TaskStatus.optional(), at }),
      page(TaskView),
    ),
  ),
  getTask: forAgents(read(task, 'Read a task', Read.extend({ at }), TaskView)),
} as const;
