import { createContext, use } from 'react';
import { useAccount } from '../api/session.ts';
import type { Project } from '../api/resources.ts';

export const CurrentProject = createContext<Project | null>(null);

export function useCurrentProject(): Project {
  const project = use(CurrentProject);
  if (!project) throw new Error('This belongs inside a project’s page.');
  return project;
}

/** Which controls to offer. Bloom itself decides what is allowed. */
export function useRights(project: Project | undefined) {
  const account = useAccount();
  const role = project?.members.find((member) => member.account === account.id)?.role;
  return { mayAct: role !== 'viewer', mayManage: role !== 'viewer' && role !== 'member' };
}
