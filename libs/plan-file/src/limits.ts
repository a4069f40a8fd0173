export { MAX_TASKS } from '@bloom/contracts';

export const PLAN_LIMITS = { maxBytes: 5 * 2 ** 20 };

/** Counted after subtasks have inherited their parents', which is what multiplies them. */
export const MAX_DEPENDENCIES = 100_000;

/** Above a plan's own limit, as a Task Master file holds several plans. */
export const MAX_IMPORT_BYTES = 20 * 2 ** 20;

/** Of a Spec Kit file. */
export const MAX_IMPORT_LINES = 200_000;

/** Levels of subtasks. */
export const MAX_IMPORT_DEPTH = 8;

/** Finding each one takes a pass over the whole plan. */
export const MAX_IMPORT_CYCLES = 100;
