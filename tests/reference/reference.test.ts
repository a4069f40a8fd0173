import { fileURLToPath } from 'node:url';
import { Graph } from '@bloom/contracts';
import { tasksJsonSchema } from '@bloom/plan-file';
import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { eventsPage } from './events-page.ts';

/** Files that are made from the code. `npm run generate` runs this test, and lets it write them. */
const files = {
  'docs/events.md': eventsPage,
  'schemas/tasks.schema.json': () => JSON.stringify(tasksJsonSchema()),
  'schemas/lifecycle.schema.json': () => JSON.stringify(z.toJSONSchema(Graph, { io: 'input' })),
};

it.each(Object.keys(files))('%s is current; `npm run generate` makes it so', async (name) => {
  const filepath = fileURLToPath(new URL(`../../${name}`, import.meta.url));
  const text = await format(files[name](), { ...(await resolveConfig(filepath)), filepath });
  await expect(text).toMatchFileSnapshot(filepath);
});
