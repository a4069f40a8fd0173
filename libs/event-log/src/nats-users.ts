import { SERVICE_NAMES } from './buckets.ts';
import { permissionsOf } from './permissions.ts';

const indent = (lines: string[]) => lines.map((line) => `  ${line}`);

/** The `authorization` block of a NATS server. Passwords come from its environment. */
export function natsUsers(): string {
  const list = (name: string, entries: string[]) =>
    entries.length === 0 ? [] : [`${name}: [`, ...indent(entries.map((each) => `"${each}"`)), ']'];
  const block = (name: string, lines: string[]) => [`${name}{`, ...indent(lines), '}'];
  const user = (name: string, ...rest: string[]) =>
    block('', [
      `user: "${name}"`,
      `password: $${name.toUpperCase().replace('-', '_')}_PASSWORD`,
      ...rest,
    ]);
  const users = SERVICE_NAMES.flatMap((service) => {
    const { publish, subscribe } = permissionsOf(service);
    return user(
      service,
      ...block('permissions: ', [
        ...block('publish: ', [...list('allow', publish.allow), ...list('deny', publish.deny)]),
        ...block('subscribe: ', list('allow', subscribe.allow)),
      ]),
    );
  });
  const operator = [
    '# For backup and restore. No service holds its password.',
    ...user('operator'),
  ];
  return [
    '# Made by `npm run generate` from libs/event-log/src/permissions.ts. Do not edit.',
    ...block('authorization ', ['users: [', ...indent([...users, ...operator]), ']']),
    '',
  ].join('\n');
}
