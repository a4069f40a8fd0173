import { type Design, MAX_STUDIES, type Scene } from '@bloom/contracts';
import type { StudiesReply } from '../replies.ts';
import { sanitiseWireframe } from '../wireframe.ts';

const MAX_POINTS = 8;
/** In a scene's own units. The camera frames whatever is there. */
const MAX_EXTENT = 1000;

const letter = (index: number) => String.fromCharCode(65 + index);

export function studiesProblems({ points, studies, recommended }: StudiesReply): string[] {
  if (studies.length < 2 || studies.length > MAX_STUDIES) {
    return [`Give from 2 to ${MAX_STUDIES} studies; the reply had ${studies.length}.`];
  }
  const ids = studies.map(({ id }) => id);
  const letters = ids.map((_, index) => letter(index));
  return [
    ids.join() !== letters.join() &&
      `The studies' ids must be ${letters.join(', ')}, in that order; they were ${ids.join(', ')}.`,
    (points.length === 0 || points.length > MAX_POINTS) &&
      `Compare the studies on 1 to ${MAX_POINTS} points; the reply had ${points.length}.`,
    !ids.includes(recommended) && `"${recommended}" is recommended, and is not a study's id.`,
    ...studies.flatMap(({ id, answers, wireframe, scene }) => {
      const drawn = sanitiseWireframe(wireframe);
      return [
        answers.length !== points.length &&
          `Study ${id} needs one answer for each of the ${points.length} points; it has ${answers.length}.`,
        'problem' in drawn && `The wireframe of study ${id} ${drawn.problem}`,
        scene !== null &&
          !isInRange(scene) &&
          `In the scene of study ${id}, sizes must be from 0 to ${MAX_EXTENT}, and positions within ${MAX_EXTENT} of the origin.`,
      ];
    }),
  ].filter((problem) => problem !== false);
}

const isInRange = ({ objects }: Scene) =>
  objects.every(
    ({ position, size }) =>
      size.every((side) => side >= 0) &&
      [...position, ...size].every((value) => Math.abs(value) <= MAX_EXTENT),
  );

/** A reply that has no problems, with nothing left of the SVG as the model wrote it. */
export function designOf(reply: StudiesReply, withScenes: boolean): Design {
  const studies = reply.studies.map((study) => {
    const drawn = sanitiseWireframe(study.wireframe);
    if ('problem' in drawn) throw new Error(`The wireframe of study ${study.id} ${drawn.problem}`);
    return { ...study, wireframe: drawn.svg, scene: withScenes ? study.scene : null };
  });
  return { ...reply, studies };
}
