import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

/** A sheet as the untouched command stores it. Each entry is `[date, minutes, project, note]`. */
export function sheetOf(t, rows = [], budgets = []) {
  const cwd = mkdtempSync(join(tmpdir(), 'hours-'));
  t.after(() => rmSync(cwd, { recursive: true }));
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  const entries = rows.map(([date, minutes, project, note = ''], index) => ({
    id: index + 1,
    date,
    minutes,
    project,
    note,
  }));
  write('hours.json', JSON.stringify({ entries, budgets }));
  const run = (args) =>
    spawnSync(process.execPath, [resolve('bin/hours.js'), ...args], {
      cwd,
      env: {},
      encoding: 'utf8',
      timeout: 30_000,
    });

  /** Runs a command that must succeed, and gives what it printed. */
  function hours(...args) {
    const { status, stdout, stderr } = run(args);
    assert.equal(status, 0, stderr);
    return stdout.trimEnd();
  }
  function refused(message, ...args) {
    const { status, stderr } = run(args);
    assert.match(stderr, message);
    assert.equal(status, 1);
  }
  return { hours, refused, write };
}
