import { routes } from '@bloom/contracts';
import { code, page, prose, table } from './markdown.ts';

function callersOf({ method, path, open, operator, role, agents, tester }) {
  if (open) return 'anyone';
  const least = role ?? (method === 'GET' ? 'viewer' : 'owner');
  const person = operator ? 'operator' : path.includes('/projects/:id') ? least : 'account';
  return [person, agents && 'agent', tester && 'tester'].filter(Boolean).join(', ');
}

export const apiPage = () =>
  page(
    'libs/contracts/src/api',
    '# The HTTP API',
    '[Automating Bloom](../automation.md#the-http-api) explains tokens, writes, streams and errors. A running Bloom describes every field at `GET /api/openapi.json`.',
    'For a route of one project, "Who" is the least [role](../accounts.md#members) that may call it. `agent` and `tester` mean the token of an agent at work in that project.',
    table(
      ['Route', 'What it does', 'Who'],
      Object.values(routes)
        .sort((a, b) => (`${a.path} ${a.method}` < `${b.path} ${b.method}` ? -1 : 1))
        .map((route) => [
          code(`${route.method} ${route.path.replace(/:(\w+)/g, '{$1}')}`),
          prose(route.summary),
          callersOf(route),
        ]),
    ),
  );
