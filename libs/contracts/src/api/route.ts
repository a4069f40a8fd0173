import { z } from 'zod';

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** For a stream of server-sent events, the schema of each one's data. */
  response: z.ZodType;
  stream?: true;
  /** It answers with a file of this type, and not with JSON. */
  file?: 'image/png' | 'image/svg+xml' | 'application/octet-stream';
  /** Open to an agent's token, within its own project. */
  agents?: true;
  /** Open to the tester's token. It opens no other route, as those tell what engineers have said. */
  tester?: true;
  /** The least role in its project. Unset: any member may read, and only the owner may write. */
  role?: 'member' | 'owner';
  /** It may show secrets, so a token that can only read is refused. */
  unredacted?: true;
  /** For the operator alone. */
  operator?: true;
  /** Needs no sign-in. */
  open?: true;
  /** ingress answers it by itself, with no command and no read model. */
  ingress?: true;
}

export const Read = z.object({
  after: z.coerce.number().int().nonnegative().optional().describe('Include this position.'),
});
export const List = Read.extend({
  cursor: z.string().max(500).optional(),
  limit: z.coerce.number().int().min(1).max(5000).default(100),
});
export const Stream = Read.extend({
  follow: z.enum(['true', 'false']).default('true').describe('false ends at the present.'),
  from: z.enum(['start', 'now']).default('start').describe('Last-Event-ID overrides this.'),
});

export const page = <T extends z.ZodType>(item: T) =>
  z.object({ items: z.array(item), next: z.string().nullable() });

export const Written = z.object({ position: z.int() });

export const read = <P extends string, Q extends z.ZodObject, R extends z.ZodType>(
  path: P,
  summary: string,
  query: Q,
  response: R,
) => ({ method: 'GET', path, summary, query, response }) as const;

export const write = <P extends string, B extends z.ZodType>(path: P, summary: string, body: B) =>
  ({ method: 'POST', path, summary, body, response: Written }) as const;

/** A write that ingress answers by itself. */
export const change = <
  M extends string,
  P extends string,
  B extends z.ZodType,
  R extends z.ZodType,
>(
  method: M,
  path: P,
  summary: string,
  body: B,
  response: R,
) => ({ ingress: true, method, path, summary, body, response }) as const;

export const inIngress = <R extends Route>(route: R) => ({ ...route, ingress: true }) as const;
export const forAgents = <R extends Route>(route: R) => ({ ...route, agents: true }) as const;
export const forTester = <R extends Route>(route: R) => ({ ...route, tester: true }) as const;
export const forMembers = <R extends Route>(route: R) => ({ ...route, role: 'member' }) as const;
export const streamed = <R extends Route>(route: R) => ({ ...route, stream: true }) as const;

export const None = z.object({});
