import type { PendingJob } from '../../kernel/jobs.ts';
import { code } from '../../kernel/wording.ts';
import type { ProjectState } from '../state.ts';
import { taskOf } from '../tasks/state.ts';

/** What a job does, to follow "to". */
export function describeJob(state: ProjectState, { type, purpose }: PendingJob): string {
  const branch = 'branch' in purpose ? `${code(purpose.branch)} of ${purpose.repo}` : 'the work';
  const agent = purpose.kind === 'task' ? taskOf(state, purpose.task).agent : null;
  const descriptions: Partial<Record<PendingJob['type'], string>> = {
    OpenRepo: `open the repo${'repo' in purpose ? ` ${purpose.repo}` : ''}`,
    SurveyRepo: 'read the repo',
    Clarify: 'think the idea over',
    WritePrd: 'write the PRD',
    WritePlan: 'write the plan',
    TrackProgress: 'track progress on the OpenClaw gateway',
    ReviewMilestone: 'review a milestone',
    CutWorkspace: 'cut a workspace',
    RunSetup: 'run setup',
    RunTurn: agent
      ? `run ${agent}`
      : purpose.kind === 'session'
        ? 'run the turn'
        : 'gather the work',
    ArchiveWorkspace: 'archive the workspace',
    TidyBranches: 'delete the branch',
    ImportWork: 'import the work',
    Verify:
      purpose.kind === 'base'
        ? `run setup and verify on ${branch} as it stands`
        : 'verify the work',
    CompareUpstream: `compare ${branch} with its upstream`,
    DrawStudies: 'draw the studies',
    ReviewChange: 'review the work',
    Converse: 'answer',
    ProposeDecision: 'weigh a decision',
    RevisePlan: 'work out the change',
    PublishWork: 'open the pull request',
    SyncIssue: 'update an issue on GitHub',
    SyncMilestone: 'update a milestone on GitHub',
    PushBranch: `push ${branch}`,
  };
  return descriptions[type] ?? `run ${type}`;
}
