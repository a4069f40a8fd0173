import { HttpError } from './http.js';

export class Store {
  rows = new Map();
  lastId = 0;

  constructor(now) {
    this.now = now;
  }

  add(owner, fields) {
    const note = { id: ++this.lastId, owner, body: '', tags: [], ...fields };
    this.rows.set(note.id, note);
    return this.update(note, {});
  }

  get(owner, id) {
    const note = this.rows.get(id);
    if (note?.owner !== owner) throw new HttpError(404, 'No such note');
    return note;
  }

  /** Newest first. */
  list(owner) {
    return [...this.rows.values()]
      .filter((note) => note.owner === owner)
      .sort((a, b) => b.id - a.id);
  }

  update(note, fields) {
    return Object.assign(note, fields, { updatedAt: new Date(this.now()).toISOString() });
  }

  remove(note) {
    this.rows.delete(note.id);
  }
}
