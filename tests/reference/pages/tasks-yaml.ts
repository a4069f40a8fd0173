import { tasksJsonSchema } from '@bloom/plan-file';
import { code, page, prose, table } from './markdown.ts';

const keys = ({ properties }) =>
  table(
    ['Key', 'Meaning'],
    Object.entries(properties).map(([key, { description }]) => [code(key), prose(description)]),
  );

export function tasksYamlPage() {
  const { properties, definitions } = tasksJsonSchema();
  return page(
    'libs/plan-file',
    '# tasks.yaml',
    '[Plans as files](../plan-files.md#tasksyaml) has an example, and says where the work goes. Only `id` and `title` are required.',
    '## A task',
    keys(definitions.task),
    '## Under `git`',
    keys(properties.git.anyOf[0]),
  );
}
