export { MAX_TASKS } from '@bloom/contracts';

export const PLAN_LIMITS = { maxBytes: 5 * 2 ** 20 };

/** Counted after subtasks have inherited their parents', which is what multiplies them. */
export const MAX_DEPENDENCIES = 100_000;
