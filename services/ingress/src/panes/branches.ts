import { repoOf } from '@bloom/domain';
import type { EventLog } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { askAt, projectNow } from './sites.ts';

export async function listBranches(log: EventLog, project: string, name: string) {
  const { state } = await projectNow(log, project);
  const repo = repoOf(state, name);
  if (!repo) throw new HttpProblem(404, `${state.name} has no open repo "${name}".`);
  return askAt(log, repo.host, 'ListBranches', { repo });
}
