import { HttpError } from './http.js';

export const tagRoutes = {
  'GET /tags'({ store, user }) {
    const counts = new Map();
    for (const { owner, tags } of store.rows.values()) {
      if (owner !== user) continue;
      for (const tag of new Set(tags)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
    }
    return { json: { tags: Object.fromEntries(counts) } };
  },

  // Tidying tags is no edit, so it leaves `updatedAt` alone.
  'POST /tags/rename'({ store, user, body: { from, to } }) {
    if (![from, to].every((tag) => tag && typeof tag === 'string'))
      throw new HttpError(400, 'Send from and to');
    const tagged = store.list(user).filter((note) => note.tags.includes(from));
    for (const note of tagged)
      note.tags = [...new Set(note.tags.map((tag) => (tag === from ? to : tag)))];
    return { json: { renamed: tagged.length } };
  },
};
