// The steps around a turn: cut, setup, import and deleting branches. A task and a person take the same.
import type { JobInput, JobOrder, JobType, Repo, Workspace } from '@bloom/contracts';
import { type Finished, resultOf } from '../../kernel/jobs.ts';
import { type Recorder, sure } from '../../kernel/recorder.ts';
import type { WithWorkspaces } from './state.ts';

/** A workspace as a step needs it. */
export interface Site {
  id: string;
  repo: Repo;
  branch: string;
  target: string;
  base: string;
  place: Workspace | undefined;
  /** What each step is told beyond that. */
  cut?: Partial<JobInput<'CutWorkspace'>>;
  setup: Pick<JobInput<'RunSetup'>, 'task' | 'withPerson'>;
  import: Pick<JobInput<'ImportWork'>, 'work'> & Partial<JobInput<'ImportWork'>>;
}

export function stepOrder(state: WithWorkspaces, site: Site, type: JobType): JobOrder {
  const { id, repo, branch, target, base, place } = site;
  const host = place?.host;
  const branches = { repo, branch, target, base };
  if (type === 'CutWorkspace') return { type, host, input: { id, ...branches, ...site.cut } };
  if (type === 'ImportWork')
    return { type, host, input: { ...branches, copied: place?.copied ?? [], ...site.import } };
  const [workspace, command] = [sure(place, 'folder'), repo.setup ?? ''];
  const timeoutMinutes = state.settings.verifyTimeoutMinutes;
  const input = { ...site.setup, workspace, repo, command, timeoutMinutes };
  return { type: 'RunSetup', host, input };
}

export function takeStep(
  recorder: Recorder<WithWorkspaces>,
  whose: { task: string } | { workspace: string },
  job: Finished,
): void {
  switch (job.type) {
    case 'CutWorkspace':
      return recorder.emit('WorkspaceCut', { ...whose, workspace: job.result });
    case 'RunSetup':
      return recorder.emit('SetupRan', { ...whose, ...job.result });
    case 'TidyBranches': {
      const kept = job.result.deleted.length === 0;
      return recorder.emit('BranchesTidied', { ...whose, ...job.result, ...(kept && { kept }) });
    }
    default: {
      const work = resultOf(job, 'ImportWork').imported;
      if ('task' in whose) return recorder.emit('WorkImported', { ...whose, work });
      const saved = {
        head: work?.head ?? null,
        refusal: (!work?.shown && work?.unsafe) || undefined,
      };
      return recorder.emit('WorkImported', { ...whose, work: null, saved });
    }
  }
}

export const turnSettings = ({ folder, settings }: WithWorkspaces) => ({
  projectFolder: folder,
  timeoutMinutes: settings.taskTimeoutMinutes,
  stallMinutes: settings.stallMinutes,
});
