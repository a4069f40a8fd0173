import { z } from 'zod';
import { BlobRef } from './delivery.ts';
import { Surface } from './settings.ts';

/** Bloom's own designer, as a task's agent. */
export const DESIGNER = 'bloom-designer';

export const MAX_STUDIES = 4;
export const MAX_WIREFRAME_BYTES = 20_000;

const Vector = z.array(z.number()).length(3);

/** All that a model may say to Blender. It is data for Bloom's own script. */
export const Scene = z.object({
  objects: z
    .array(
      z.object({
        shape: z.enum(['cube', 'sphere', 'cylinder', 'cone', 'torus', 'plane']),
        position: Vector,
        size: Vector,
        /** In degrees. */
        rotation: Vector,
        colour: z.string().regex(/^#[0-9a-fA-F]{6}$/),
      }),
    )
    .min(1)
    .max(100),
});
export type Scene = z.infer<typeof Scene>;

export const Study = z.object({
  /** A letter, from A. */
  id: z.string(),
  name: z.string(),
  summary: z.string(),
  /** What it does about each of the design's `points`, in their order. */
  answers: z.array(z.string()),
  /** Sanitised SVG. */
  wireframe: z.string(),
  scene: Scene.nullable(),
});
export type Study = z.infer<typeof Study>;

export const Design = z.object({
  /** What the studies are compared on. */
  points: z.array(z.string()),
  studies: z.array(Study).min(2).max(MAX_STUDIES),
  recommended: z.string(),
  reason: z.string(),
});
export type Design = z.infer<typeof Design>;

export const Picture = z.object({
  title: z.string(),
  /** Null for a frame that the task links. */
  study: z.string().nullable(),
  /** A PNG. */
  image: BlobRef,
  /** Where anyone can see it, if there is such a place. */
  url: z.string().nullable(),
});
export type Picture = z.infer<typeof Picture>;

export const SurfaceResult = z.object({
  surface: Surface,
  status: z.enum(['pending', 'shown', 'failed']),
  pictures: z.array(Picture),
  /** Why it failed, or what it left out. */
  note: z.string(),
});
export type SurfaceResult = z.infer<typeof SurfaceResult>;

export const DesignView = Design.extend({
  hash: z.string(),
  /** Null until the task is signed off or done. */
  chosen: z.string().nullable(),
  surfaces: z.array(SurfaceResult),
});
export type DesignView = z.infer<typeof DesignView>;
