import { z } from 'zod';

const Name = z.string().regex(/^[a-z][a-z0-9_]{0,63}$/, 'Use lower_snake_case');

const Channel = z.strictObject({
  reducer: z
    .enum(['replace', 'append', 'merge', 'add'])
    .describe('How a write combines with the value that is there.'),
  initial: z.json().optional(),
  description: z.string().optional(),
});

const Edge = z.strictObject({
  to: Name.describe('A node, or "end".'),
  when: z.string().max(1000).optional().describe('A CEL expression over the channels.'),
});

const node = {
  description: z.string().optional(),
  mvp: z.boolean().optional().describe('false leaves the node out when the graph is loaded.'),
  writes: z.array(Name).default([]).describe('The channels that this node may write.'),
  next: z.array(Edge).min(1).describe('The first edge whose guard holds is taken.'),
};

export const GraphNode = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('agent'), action: Name, ...node }),
  z.strictObject({ type: z.literal('tool'), action: Name, ...node }),
  z.strictObject({
    type: z.literal('human'),
    ask: z.enum(['approval', 'open']).describe('An approval writes `approved` and `feedback`.'),
    prompt: z.string().min(1),
    show: Name.optional().describe('The channel whose value is put before the owner.'),
    ...node,
  }),
  z.strictObject({ type: z.literal('event_wait'), event: Name, ...node }),
  z.strictObject({
    type: z.literal('mapped'),
    over: Name.describe('A channel that holds a list. The action runs once for each item.'),
    action: Name,
    ...node,
  }),
]);
export type GraphNode = z.infer<typeof GraphNode>;

const OneGraph = z.strictObject({
  $schema: z.string().optional(),
  name: z.string(),
  version: z.int().positive(),
  start: Name,
  reentry: Name.optional().describe('Where a run that has ended goes on when work is added.'),
  channels: z.record(Name, Channel),
  nodes: z
    .record(Name, GraphNode)
    .refine((nodes) => Object.keys(nodes).length <= 500, 'A graph may have at most 500 nodes'),
});

const OtherGraph = OneGraph.omit({ reentry: true }).optional();

export const Graph = OneGraph.extend({
  graphs: z
    .strictObject({
      change_request: OtherGraph,
      decision: OtherGraph,
      draft: OtherGraph,
      quick: OneGraph.optional(),
    })
    .optional()
    .describe("The project's own graphs for its other runs, in place of the bundled ones."),
}).meta({ title: 'Bloom lifecycle graph' });
export type Graph = z.infer<typeof Graph>;

/** Values for channels, by name. */
export const Writes = z.record(z.string(), z.unknown());
export type Writes = z.infer<typeof Writes>;
