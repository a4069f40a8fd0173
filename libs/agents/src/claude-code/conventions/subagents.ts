import type { AgentDefinition } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import { isBloomsName, type Servers, serversFrom } from './servers.ts';
import { hooksOf, markdownIn, rewritten, type Source, within } from './skills.ts';

export type Subagent = [name: string, definition: AgentDefinition];

const optional = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);

/** A list, or one line such as `Read, Bash(git log *)`. */
const names = optional(
  z.union([
    z.array(z.string()),
    z.string().transform((line) => [...(line.match(/[^\s,([\]]+(?:\([^()]*\))?/g) ?? [])]),
  ]),
);

/** Not `permissionMode`, `isolation` or `memory`, which would widen what it may do or read. */
const Fields = z.object({
  name: z.string().regex(/^[\p{L}\p{N}][^:]*$/u),
  description: z.string().min(1),
  ...{ tools: names, disallowedTools: names, skills: names },
  model: optional(z.string().min(1)),
  effort: optional(z.enum(['low', 'medium', 'high', 'xhigh', 'max'])),
  maxTurns: optional(z.int().positive()),
  background: optional(z.boolean()),
  omitClaudeMd: optional(z.boolean()),
  mcpServers: z.array(z.unknown()).catch([]),
});

/** They are given through the SDK, as Claude Code would leave out the servers of one in a file. */
export async function subagentsOf(source: Source): Promise<Subagent[]> {
  const found = markdownIn('agents', source);
  const all = await rewritten(found, source, (_, file, fields, body): Subagent[] => {
    const known = Fields.safeParse(fields).data;
    if (!known) {
      // With no name, it is a note that lies beside them.
      if (fields.name) source.leaveOut(`${file.path}, which needs a plain name and a description`);
      return [];
    }
    const { name, ...kept } = known;
    const mcpServers = kept.mcpServers.flatMap((entry): (string | Servers)[] => {
      if (typeof entry === 'string') return isBloomsName(entry) ? [] : [entry];
      const servers = serversFrom(entry, source.scripts, within(file, source));
      return Object.entries(servers).map(([key, server]) => ({ [key]: server }));
    });
    const prompt = body.trim() || kept.description;
    const definition = { ...kept, prompt, mcpServers, hooks: hooksOf(fields, file, source) };
    return [[name, definition]];
  });
  return all.flat();
}
