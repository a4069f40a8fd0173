import type { DesignView, Event } from '@bloom/contracts';
import type { Work } from '../../work/history/state.ts';
import type { Task } from '../../work/tasks/state.ts';
import { noProgress } from '../../work/tasks/work.ts';

export interface DesignTask extends Task {
  /** The Designer's latest studies. */
  design?: DesignView;
}

export type WithDesigns = Work<DesignTask>;

export const chosenStudy = ({ studies, chosen }: DesignView) =>
  studies.find(({ id }) => id === chosen);

/** What a person wrote on the issue was sent back, and they may hand in something else. */
export const isSentBack = ({ phase, written, progress }: Task) =>
  phase === 'active' && written !== undefined && !progress.handedIn;

/** Folds work that is not code: the Designer's studies, or what a person wrote on an issue. */
export function evolveDeliverable(task: DesignTask, { type, data }: Event): void {
  const handIn = () =>
    Object.assign(task, { progress: { ...noProgress(), handedIn: true }, feedback: [] });
  const { design } = task;
  switch (type) {
    case 'JobRequested':
      if (data.type === 'DrawStudies') task.begun = true;
      return;
    case 'StudiesDrawn':
      handIn();
      task.summary = data.design.reason;
      task.design = {
        ...data.design,
        hash: data.hash,
        chosen: null,
        surfaces: data.surfaces.map((surface) => ({
          surface,
          status: 'pending',
          pictures: [],
          note: '',
        })),
      };
      return;
    case 'SurfaceReported':
      if (!design) return;
      design.surfaces = design.surfaces.map((old) =>
        old.surface === data.result.surface ? data.result : old,
      );
      return;
    case 'DeliverableSubmitted':
      handIn();
      Object.assign(task, { written: data.text, design: undefined });
      return;
    case 'DeliverableSignedOff':
      task.progress.signedOff = true;
      if (design) design.chosen = data.study;
      return;
    case 'TaskDone':
      if (design) design.chosen ??= design.recommended;
      return;
    case 'TaskReset':
    case 'PullRequestLinked':
      delete task.written;
      return;
    default:
  }
}
