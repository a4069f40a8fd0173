import { z } from 'zod';
import { CommitId } from './names.ts';

/** The kind of a task that takes a person's workspace to the merge queue. */
export const HANDS_ON = 'hands-on';

/** Names one exact change: the commit or tree that it starts from, and the one that it ends at. */
export const DiffId = z
  .string()
  .regex(/^[0-9a-f]{40,64}\.\.[0-9a-f]{40,64}$/, "Give the `id` of the workspace's diff");

/** How a change differs from one that a person approved. With no files, they are the same change. */
export const Difference = z.object({
  /** The first 200. */
  files: z.array(z.string()),
  /** The start of the patch from the approved change to this one. */
  patch: z.string(),
  cut: z.boolean(),
});
export type Difference = z.infer<typeof Difference>;

/** A person works in the workspace, so a turn commits there only what they have approved. */
export const PersonAtWork = z.object({
  /** Heads whose changes have landed, perhaps by squash. */
  merged: z.array(CommitId),
  /** `anything`: they have seen no diff, and take the files as they stand. */
  approved: z.union([DiffId, z.enum(['nothing', 'anything'])]),
  /** The agent to credit in the commit, which bears the person's name. */
  coauthor: z.string().optional(),
});
export type PersonAtWork = z.infer<typeof PersonAtWork>;

/** A question quotes the patch, and has to fit in a chat's message. */
const PATCH_CHARACTERS = 3000;

export function differenceOf(files: string[], patch: string): Difference {
  const cut = patch.length > PATCH_CHARACTERS;
  const end = cut ? patch.lastIndexOf('\n', PATCH_CHARACTERS) + 1 : patch.length;
  return { files: files.slice(0, 200), patch: patch.slice(0, end), cut };
}
