import { fileURLToPath } from 'node:url';
import { Graph } from '@bloom/contracts';
import { tasksJsonSchema } from '@bloom/plan-file';
import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { apiPage } from './pages/api.ts';
import { commandsPage } from './pages/commands.ts';
import { eventsPage } from './pages/events.ts';
import { mcpToolsPage } from './pages/mcp-tools.ts';
import { settingsPage } from './pages/settings.ts';
import { tasksYamlPage } from './pages/tasks-yaml.ts';

/** Files that are made from the code. `npm run generate` runs this test, and lets it write them. */
const files = {
  'docs/reference/api.md': apiPage,
  'docs/reference/commands.md': commandsPage,
  'docs/reference/events.md': eventsPage,
  'docs/reference/mcp-tools.md': mcpToolsPage,
  'docs/reference/settings.md': settingsPage,
  'docs/reference/tasks-yaml.md': tasksYamlPage,
  'schemas/tasks.schema.json': () => JSON.stringify(tasksJsonSchema()),
  'schemas/lifecycle.schema.json': () => JSON.stringify(z.toJSONSchema(Graph, { io: 'input' })),
};

it.each(Object.keys(files))('%s is current; `npm run generate` makes it so', async (name) => {
  const filepath = fileURLToPath(new URL(`../../${name}`, import.meta.url));
  const text = await format(files[name](), { ...(await resolveConfig(filepath)), filepath });
  await expect(text).toMatchFileSnapshot(filepath);
});
