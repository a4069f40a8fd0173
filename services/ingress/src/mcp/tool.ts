import type { McpRole, ProjectView } from '@bloom/contracts';
import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { all } from '../reads.ts';
import type { ToolCall } from './call.ts';
import { ownPlace, type Place, projectNamed, workspaceNamed } from './naming.ts';

export interface Tool {
  name: string;
  description: string;
  inputSchema: z.ZodObject;
  annotations: ToolAnnotations;
  run: (call: ToolCall, args: unknown) => Promise<CallToolResult>;
}

/** A tool as each role that has it sees it. */
export type Offer = Partial<Record<McpRole, Tool>>;

/** A result that has a picture beside its fields. */
export class Pictured {
  constructor(
    readonly fields: object,
    readonly picture: { type: string; base64: string },
  ) {}
}

interface Definition<Input extends z.ZodRawShape, Scope extends unknown[]> {
  name: string;
  description: string;
  input: Input;
  effect: 'reads' | 'changes' | 'destroys';
  run: (
    call: ToolCall,
    args: z.infer<z.ZodObject<Input>>,
    ...scope: Scope
  ) => Promise<object> | object;
}

export const Name = z.string().min(1).max(300);

const nameOf = (noun: string) =>
  z
    .string(`Give the name or id of a ${noun}, which ${noun}_list shows,`)
    .min(1)
    .max(300)
    .describe(`A ${noun}'s name or id.`);
const project = nameOf('project');
export const workspace = nameOf('workspace');

export const SolePane = Name.optional().describe('Its id or title. Unset: the only one that fits.');

function resultOf(value: object): CallToolResult {
  const { fields, picture } = value instanceof Pictured ? value : { fields: value, picture: null };
  const content: CallToolResult['content'] = [{ type: 'text', text: JSON.stringify(fields) }];
  if (picture) content.push({ type: 'image', mimeType: picture.type, data: picture.base64 });
  return { content, structuredContent: { ...fields } };
}

function build<Input extends z.ZodRawShape, Scope extends unknown[]>(
  { name, description, input, effect, run }: Definition<Input, Scope>,
  naming: z.ZodRawShape,
  scopeOf: (call: ToolCall, args: Record<'project' | 'workspace', string>) => Promise<Scope>,
): Tool {
  return {
    name,
    description,
    // Strict, so that an agent which names another project is told, and not quietly given its own.
    inputSchema: z.strictObject({ ...input, ...naming }),
    annotations: { readOnlyHint: effect === 'reads', destructiveHint: effect === 'destroys' },
    run: async (call, args) =>
      resultOf(await run(call, args as never, ...(await scopeOf(call, args as never)))),
  };
}

/** A tool that concerns no one project. */
export function bloomTool<Input extends z.ZodRawShape>(
  roles: McpRole[],
  definition: Definition<Input, []>,
): Offer {
  const tool = build(definition, {}, () => Promise.resolve<[]>([]));
  return Object.fromEntries(roles.map((role) => [role, tool]));
}

/** For clients outside, which name the project. */
export const projectTool = <Input extends z.ZodRawShape>(
  definition: Definition<Input, [ProjectView]>,
): Offer => ({
  owner: build(definition, { project }, async (call, args): Promise<[ProjectView]> => [
    await projectNamed(call, args.project),
  ]),
});

/** From outside, it covers every project unless one is named. An agent sees only its own. */
export function projectsTool<Input extends z.ZodRawShape>(
  definition: Definition<Input, [ProjectView[]]>,
): Offer {
  const scopeOf = async (call: ToolCall, args: { project?: string }): Promise<[ProjectView[]]> => [
    args.project ? [await projectNamed(call, args.project)] : await all(call, 'listProjects'),
  ];
  const optional = project.optional().describe("A project's name or id. Unset: all of them.");
  return {
    owner: build(definition, { project: optional }, scopeOf),
    agent: build(definition, {}, scopeOf),
  };
}

/** For agents inside a workspace. A client outside stands in none, and would have to guess a pane. */
export const paneTool = <Input extends z.ZodRawShape>(
  definition: Definition<Input, [Place]>,
): Offer => ({
  agent: build(definition, {}, async (call): Promise<[Place]> => [await ownPlace(call)]),
});

/** An agent gets it for its own workspace. A client outside names the project and the workspace. */
export const workspaceTool = <Input extends z.ZodRawShape>(
  definition: Definition<Input, [Place]>,
): Offer => ({
  ...paneTool(definition),
  owner: build(definition, { project, workspace }, async (call, args): Promise<[Place]> => {
    const { id } = await projectNamed(call, args.project);
    return [{ workspace: await workspaceNamed(call, id, args.workspace) }];
  }),
});

/** A workspace as the routes' paths name it. */
export const paramsOf = ({ workspace }: Place) => ({
  id: workspace.project,
  workspace: workspace.id,
});

/** A workspace as questions and panes name it. */
export const siteOf = ({ workspace }: Place) => ({
  project: workspace.project,
  workspace: workspace.id,
});
