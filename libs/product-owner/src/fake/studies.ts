import type { JobInput, Scene } from '@bloom/contracts';
import type { StudiesReply } from '../replies.ts';
import { excerpt, labelled } from './label.ts';

const POINTS = ['Layout', 'On a phone', 'Cost to build'];
const ASKED = 'What was asked for';
/** Within the limit on an answer, whatever the script. */
const ASKED_LENGTH = 480;

const box = (x: number, y: number, width: number, height: number, fill = '#e4e4e4') =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="4" fill="${fill}"/>`;

const solid = (
  shape: Scene['objects'][number]['shape'],
  z: number,
  size: number[],
  colour: string,
) => ({
  shape,
  position: [0, 0, z],
  size,
  rotation: [0, 0, 0],
  colour,
});

const LAYOUTS = [
  {
    id: 'A',
    name: 'One column',
    answers: ['One item under another.', 'It stays as it is.', 'Low: one list.'],
    boxes: [64, 132, 200].map((y) => box(60, y, 280, 56)),
    objects: [
      solid('cylinder', 1, [1, 1, 2], '#2f9e77'),
      solid('sphere', 2.6, [1.4, 1.4, 1.4], '#e5a526'),
    ],
  },
  {
    id: 'B',
    name: 'List and detail',
    answers: [
      'A list, with the open item beside it.',
      'It becomes two screens.',
      'Higher: two panes.',
    ],
    boxes: [...[64, 114, 164, 214].map((y) => box(16, y, 110, 42)), box(138, 64, 246, 192)],
    objects: [
      solid('cube', 0.5, [2, 2, 1], '#4a86e8'),
      solid('cone', 1.75, [1.6, 1.6, 1.5], '#dd564f'),
    ],
  },
];

/** Two stock layouts. What was asked for in any round becomes one more point, the latest first. */
export function fakeStudies(input: JobInput<'DrawStudies'>): StudiesReply {
  const { task, previous, feedback, withScenes } = input;
  const before = previous?.studies[0]?.answers[previous.points.indexOf(ASKED)];
  const requests = [...feedback.map(({ text }) => text), before ?? ''].join(' ');
  const asked = excerpt(requests, ASKED_LENGTH).slice(0, ASKED_LENGTH).trim();
  const revised = asked && ` Revised for: ${asked}`;
  return {
    points: asked ? [...POINTS, ASKED] : POINTS,
    studies: LAYOUTS.map(({ id, name, answers, boxes, objects }) => ({
      id,
      name,
      summary: labelled(`A stock layout for: ${excerpt(task.title, 60)}.${revised}`),
      answers: asked ? [...answers, asked] : answers,
      wireframe: [
        '<svg viewBox="0 0 400 300" font-family="sans-serif" font-size="16">',
        box(0, 0, 400, 300, '#ffffff'),
        box(16, 16, 368, 36, '#c8c8c8'),
        `<text x="28" y="40">${name}${asked && ', revised'}</text>`,
        ...boxes,
        `<text x="16" y="284" font-size="13">${labelled('Not a real design')}</text></svg>`,
      ].join(''),
      scene: withScenes ? { objects } : null,
    })),
    reason: labelled('It is the first. The fake model weighs nothing.'),
    recommended: 'A',
  };
}
