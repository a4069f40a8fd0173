import { z } from 'zod';
import { toolsFor } from '../../../services/ingress/src/mcp/tools/catalogue.ts';
import { code, page, prose, table } from './markdown.ts';

function inputsOf({ inputSchema }) {
  const { properties, required = [] } = z.toJSONSchema(inputSchema, { io: 'input' });
  return Object.keys(properties).map((name) => code(required.includes(name) ? name : `${name}?`));
}

const tools = (role) =>
  table(
    ['Tool', 'Takes', 'What it does'],
    toolsFor(role).map((tool) => [
      code(tool.name),
      inputsOf(tool).join(', '),
      prose(tool.description),
    ]),
  );

export const mcpToolsPage = () =>
  page(
    'services/ingress/src/mcp/tools',
    '# MCP tools',
    '[Automating Bloom](../automation.md#mcp) says how to connect, and which calls ask you first. Each description is the one that a model is shown. `?` marks an input that may be left out.',
    '## For a client outside Bloom',
    tools('owner'),
    '## For an agent inside a workspace',
    tools('agent'),
  );
