import type { CompiledQuery } from 'kysely';

interface Query<Row> {
  compile(): CompiledQuery;
  execute(): Promise<Row[]>;
}

/**
 * A commit wakes every stream at once, and many then ask the same thing. Those share the query that
 * is under way. Use it only where the query names the position up to which it reads.
 */
export class SharedReads {
  readonly #underWay = new Map<string, Promise<unknown[]>>();

  read<Row>(query: Query<Row>): Promise<readonly Row[]> {
    const { sql, parameters } = query.compile();
    const key = JSON.stringify([sql, parameters]);
    const rows =
      this.#underWay.get(key) ?? query.execute().finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, rows);
    return rows as Promise<Row[]>;
  }
}
