// An event copies whatever it changes. So a project's tasks are kept in pages, and an event copies one.

const PAGE_SIZE = 64;

export type Pages<T> = T[][];

export const inPages = <T>(all: readonly T[]): Pages<T> =>
  Array.from({ length: Math.ceil(all.length / PAGE_SIZE) }, (_, page) =>
    all.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE),
  );

export const itemAt = <T>(pages: Pages<T>, place: number): T | undefined =>
  pages[Math.floor(place / PAGE_SIZE)]?.[place % PAGE_SIZE];

/** Works `make` out once for each value. One that is not frozen is a draft, and may yet change. */
export function remembered<Key extends object, Value>(make: (key: Key) => Value) {
  const known = new WeakMap<Key, Value>();
  return (key: Key): Value => {
    const value = known.get(key) ?? make(key);
    if (Object.isFrozen(key)) known.set(key, value);
    return value;
  };
}

/** Lists the items that pass `test`, and looks again only at the pages that have changed. */
export function indexOf<T>(test: (item: T) => unknown): (pages: Pages<T>) => readonly T[] {
  const ofPage = remembered((page: T[]) => page.filter(test));
  return remembered((pages: Pages<T>) => ([] as T[]).concat(...pages.map(ofPage)));
}

/** The items of `after` that are new, or are not the very ones that `before` has in their place. */
export const changedItems = <T>(before: Pages<T>, after: Pages<T>): T[] =>
  after.flatMap((page, number) =>
    page === before[number] ? [] : page.filter((item, at) => item !== before[number]?.[at]),
  );
