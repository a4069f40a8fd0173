import { z } from 'zod';
import { CommitId } from '../names.ts';
import { forMembers, inIngress, read } from './route.ts';

/** A project's own change to one repo. */
export const OwnChange = z.object({
  patches: z
    .array(z.object({ base: CommitId, patch: z.string() }))
    .describe("Oldest first. A new one begins where the work builds on someone else's change."),
  cut: z.boolean().describe('Only the first 2 MiB of the patches are given.'),
  files: z
    .array(z.object({ path: z.string(), added: z.int(), removed: z.int(), binary: z.boolean() }))
    .describe('With their lines over all the patches. A very long list is cut.'),
  total: z.object({ files: z.int(), added: z.int(), removed: z.int() }),
  lost: z.array(z.string()).describe('Commits and branches that the repo no longer has.'),
});
export type OwnChange = z.infer<typeof OwnChange>;

export const ProjectDiff = z.object({
  repos: z.array(
    OwnChange.extend({
      repo: z.string(),
      featureBranch: z.string().nullable().describe('Its work is included, and has not landed.'),
    }),
  ),
});
export type ProjectDiff = z.infer<typeof ProjectDiff>;

const atCommit = { repo: z.string().max(200), commit: CommitId };

export const diffRoutes = {
  getProjectDiff: inIngress(
    read(
      '/api/projects/:id/diff',
      "Read a project's own change, without other people's",
      z.object({ commit: CommitId.optional().describe('Only this one of its landings.') }),
      ProjectDiff,
    ),
  ),
  getLines: forMembers(
    inIngress(
      read(
        '/api/projects/:id/lines',
        "Read a file at a commit, to see more around a diff's lines",
        z.object({ ...atCommit, path: z.string().max(4096) }),
        z.object({
          lines: z.array(z.string()).nullable().describe('Null if missing, over 5 MB or not text.'),
        }),
      ),
    ),
  ),
  findGenerated: inIngress(
    read(
      '/api/projects/:id/generated',
      'Tell which of some files a program writes, by the rules that a commit has',
      z.object({ ...atCommit, paths: z.string().max(10_000).describe('One on each line.') }),
      z.object({ generated: z.array(z.string()) }),
    ),
  ),
} as const;
