import type { Design, Study } from '@bloom/contracts';
import { bullets, codeBlock, oneLine, paragraphs } from '../../kernel/wording.ts';
import { findTask, type Task } from '../../work/tasks/state.ts';
import { chosenStudy, type DesignTask, type WithDesigns } from './state.ts';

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
export const describeStudy = ({ points }: Design, study: Study) =>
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
