import type { Design, DesignView, Study } from '@bloom/contracts';
import { evolveBy, update } from '../../kernel/recorder.ts';
import { bullets, codeBlock, oneLine, paragraphs } from '../../kernel/wording.ts';
import type { Work } from '../../work/history/state.ts';
import { findTask, type Task } from '../../work/tasks/state.ts';
import { handedIn } from '../../work/tasks/work.ts';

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
export const evolveDeliverable = evolveBy<DesignTask>({
  JobRequested: ({ type }) => type === 'DrawStudies' && { begun: true },
  StudiesDrawn({ design, hash, surfaces: wanted }) {
    const pending = { status: 'pending' as const, pictures: [], note: '' };
    const surfaces = wanted.map((surface) => ({ surface, ...pending }));
    const drawn = { ...design, hash, chosen: null, surfaces };
    return { ...handedIn(), summary: design.reason, design: drawn };
  },
  SurfaceReported({ result }, { design }) {
    const surfaces = design?.surfaces.map((old) => (old.surface === result.surface ? result : old));
    update(design, { surfaces });
  },
  DeliverableSubmitted: ({ text }) => ({ ...handedIn(), written: text, design: undefined }),
  DeliverableSignedOff({ study }, { progress, design }) {
    progress.signedOff = true;
    update(design, { chosen: study });
  },
  TaskDone: (_, { design }) => update(design, { chosen: design?.chosen ?? design?.recommended }),
  TaskReset: () => ({ written: undefined }),
  PullRequestLinked: () => ({ written: undefined }),
});

export const nameOf = ({ id, name }: Study) => `${id}: ${oneLine(name)}`;

/** The studies point by point. Lists, since no chat shows a table. */
export function compareStudies({ points, studies, recommended, reason }: Design): string {
  const each = (text: (study: Study) => string) =>
    bullets(studies.map((study) => `**${study.id}** ${oneLine(text(study))}`));
  return paragraphs(
    each(({ name, summary }) => `${name}. ${summary}`),
    `The Designer recommends ${recommended}. ${reason}`,
    ...points.flatMap((point, at) => [
      `**${oneLine(point)}**`,
      each(({ answers }) => answers[at] ?? ''),
    ]),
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

export function deliverableOf({ design, written }: DesignTask): string | undefined {
  if (!design) return written;
  const studies = design.studies.map((study) => describeStudy(design, study));
  return paragraphs(...studies, `Recommended: ${design.recommended}. ${design.reason}`);
}
