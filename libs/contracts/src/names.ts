import { createHash } from 'node:crypto';
import { z } from 'zod';

/** Safe as it stands in a subject, a path and a branch name. */
export const ProjectId = z.string().regex(/^[a-z0-9]{6,32}$/);

/** Any script, since people name tasks in plan files. Pass it through `token` or `slug` for use. */
export const TaskId = z
  .string()
  .max(200)
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]*$/u, 'Use letters, digits and hyphens, as in add-login')
  .refine((id) => !(id in Object.prototype), 'This word is reserved; choose another id');

export const Time = z.iso.datetime();
export const CommitId = z.string().regex(/^[0-9a-f]{40,64}$/);

/** The rules of `git check-ref-format --branch`, so that no caller has to run git to know. */
export function isBranchName(name: string): boolean {
  // eslint-disable-next-line no-control-regex
  if (/[\x00-\x20\x7f~^:?*[\\]|\.\.|@\{|^-|\.$/.test(name) || name === 'HEAD') return false;
  return name.split('/').every((part) => part !== '' && !/^\.|\.lock$/.test(part));
}
export const BranchName = z.string().max(240).refine(isBranchName, 'git refuses this branch name');

/** A stable name for any text, safe in a subject, a KV key or a file name. */
export function token(text: string, length = 20): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

/** A readable name for any text, safe in a path or a branch. Different texts can share one. */
export function slug(text: string, length = 40): string {
  const words = text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['untitled'];
  return [...words.join('-')].slice(0, length).join('').replace(/-$/, '');
}

/** As `slug`, but different texts keep different names. */
export function uniqueSlug(text: string): string {
  const readable = slug(text);
  return readable === text ? readable : `${readable}-${token(text, 6)}`;
}

export const AggregateKind = z.enum(['project', 'queue', 'account', 'binding', 'chat', 'memory']);
export type AggregateKind = z.infer<typeof AggregateKind>;

/** `<kind>.<id>`: the last two tokens of the aggregate's subjects. */
export const Aggregate = z
  .string()
  .regex(/^(project|queue|account|binding|chat|memory)\.[a-z0-9]+$/);

export const aggregates = {
  project: (id: string) => `project.${id}`,
  queue: (repoPath: string, target: string) => `queue.${token(`${repoPath}\0${target}`)}`,
  account: (id: string) => `account.${token(id)}`,
  binding: (gitHubName: string) => `binding.${token(gitHubName.toLowerCase())}`,
  memory: (owner: string) => `memory.${token(owner)}`,
  chat: ({ channel, id }: { channel: string; id: string }) => `chat.${token(`${channel} ${id}`)}`,
};

export function splitAggregate(aggregate: string): { kind: AggregateKind; id: string } {
  const [kind, id = ''] = aggregate.split('.');
  return { kind: AggregateKind.parse(kind), id };
}

/** The account of a Bloom that has only one. */
export const LOCAL_OWNER = 'owner';

/** Members talk, answer and approve; viewers only read. */
export const Role = z.enum(['owner', 'member', 'viewer']);
export type Role = z.infer<typeof Role>;

export const Actor = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('person'), id: z.string() }),
  /** `id` is the agent's name. It speaks only while `job`, its turn, is running. */
  z.object({
    kind: z.literal('agent'),
    id: z.string(),
    /** In a session, its thread. */
    task: z.string(),
    attempt: z.int(),
    job: z.string(),
  }),
  z.object({ kind: z.literal('service'), id: z.string() }),
]);
export type Actor = z.infer<typeof Actor>;

/** Whether a revision is a commit's id, and not a branch's name. */
export const isCommit = (revision: string) => CommitId.safeParse(revision).success;
