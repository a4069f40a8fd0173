import type { Design, DesignView, Event, Study } from '@bloom/contracts';
import { bullets, codeBlock, oneLine, paragraphs } from '../../kernel/wording.ts';
import type { Work } from '../../work/history/state.ts';
import { findTask, type Task } from '../../work/tasks/state.ts';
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

export const nameOf = ({ id, name }: Study) => `${id}: ${oneLine(name)}`;

/** The studies point by point. Lists, since no chat shows a table. */
export function compareStudies({ points, studies, recommended, reason }: Design): string {
  const each = (text: (study: Study) => string) =>
    bullets(studies.map((study) => `**${study.id}** ${oneLine(text(study))}`));
  return paragraphs(
    each(({ name, summary }) => `${name}. ${summary}`),
    ...points.flatMap((point, at) => [
      `**${oneLine(point)}**`,
      each(({ answers }) => answers[at] ?? ''),
    ]),
    `The Designer recommends ${recommended}. ${reason}`,
  );
}

/** All of one study, for whoever reviews it or builds it. */
const describeStudy = ({ points }: Design, study: Study) =>
  paragraphs(
    `Study ${nameOf(study)}`,
    study.summary,
    bullets(points.map((point, at) => `${oneLine(point)}: ${oneLine(study.answers[at] ?? '')}`)),
    `Its wireframe:\n${codeBlock(study.wireframe)}`,
  );

/** What a task settled on, where its work is not code. */
export function outcomeOf({ design, written }: DesignTask): string | undefined {
  const study = design && chosenStudy(design);
  return study ? describeStudy(design, study) : written;
}

export const designsFor = (state: WithDesigns, { spec }: Task) =>
  spec.dependsOn.flatMap((id) => {
    const dependency = findTask(state, id);
    const outcome = dependency && outcomeOf(dependency);
    return outcome ? `From ${id}: ${outcome}` : [];
  });

export const deliverableOf = ({ design, written }: DesignTask) =>
  design
    ? paragraphs(
        ...design.studies.map((study) => describeStudy(design, study)),
        `Recommended: ${design.recommended}. ${design.reason}`,
      )
    : written;
