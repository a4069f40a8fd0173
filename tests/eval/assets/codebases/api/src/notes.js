import { HttpError } from './http.js';

const isText = (value) => typeof value === 'string';
const RULES = {
  title: (value) => isText(value) && value.trim() !== '',
  body: isText,
  tags: (value) => Array.isArray(value) && value.every(isText),
};

function readFields(body, required = []) {
  const names = Object.keys(RULES).filter(
    (name) => body[name] !== undefined || required.includes(name),
  );
  const wrong = names.find((name) => !RULES[name](body[name]));
  if (wrong) throw new HttpError(400, `Bad ${wrong}`);
  return Object.fromEntries(names.map((name) => [name, body[name]]));
}

const view = ({ id, title, body, tags, updatedAt }) => ({ id, title, body, tags, updatedAt });
const one = (note, status = 200) => ({ status, json: view(note) });
const many = (notes) => ({ json: { notes: notes.map(view) } });

export const noteRoutes = {
  'POST /notes': ({ store, user, body }) => one(store.add(user, readFields(body, ['title'])), 201),

  'GET /notes'({ store, user, query }) {
    const tag = query.get('tag');
    return many(store.list(user).filter((note) => !tag || note.tags.includes(tag)));
  },

  'GET /notes/:id': ({ store, user, id }) => one(store.get(user, id)),

  'PATCH /notes/:id': ({ store, user, id, body }) =>
    one(store.update(store.get(user, id), readFields(body))),

  'DELETE /notes/:id'({ store, user, id }) {
    store.remove(store.get(user, id));
    return { status: 204 };
  },

  'GET /search'({ store, user, query }) {
    const wanted = (query.get('q') ?? '').toLowerCase();
    const holds = (note) => `${note.title}\n${note.body}`.toLowerCase().includes(wanted);
    return many(store.list(user).filter(holds));
  },
};
