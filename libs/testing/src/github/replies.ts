/** What an operation's handler throws to refuse a request. */
export class Refused extends Error {
  constructor(status, message, errors = undefined) {
    super(message);
    Object.assign(this, { status, errors });
  }
}

export function refuse(status, message, errors = undefined) {
  throw new Refused(status, message, errors);
}

export const invalid = (error) => refuse(422, 'Validation Failed', [error]);
export const found = (thing) => thing ?? refuse(404, 'Not Found');

export const ok = (body) => ({ status: 200, body });
export const created = (body) => ({ status: 201, body });

/** A list that the server cuts into pages. `wrap` puts a page inside an object. */
export const paged = (items, view = (item) => item, wrap = (page) => page) => ({
  status: 200,
  items,
  view,
  wrap,
});

export function within(limit, field, text) {
  if ([...(text ?? '')].length <= limit) return;
  invalid({
    field,
    code: 'custom',
    message: `${field} is too long (maximum is ${limit} characters)`,
  });
}

export const same = (one, other) => one.toLowerCase() === other.toLowerCase();

/** Applies the `state`, `sort` and `direction` that lists of issues and pull requests share. */
export function inOrder(items, { state = 'open', sort = 'created', direction = 'desc' }) {
  const by = sort === 'updated' ? 'updated_at' : 'created_at';
  return items
    .filter((item) => state === 'all' || item.state === state)
    .sort((one, other) => one[by].localeCompare(other[by]) * (direction === 'asc' ? 1 : -1));
}
