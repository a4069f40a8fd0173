import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SettingsError } from '@bloom/settings';

const BUILT_IN = fileURLToPath(new URL('./assets/skills/', import.meta.url));

/** A skill is paid for in every call of its role. */
const MAX_SKILL_BYTES = 32_000;
const FRONT_MATTER = /^---\n[^]*?\n---(\n|$)/;

/** Each skill's file, by name. One in `own` takes the place of Bloom's of the same name. */
export function findSkills(own: string): Map<string, string> {
  const files = [BUILT_IN, own].filter(existsSync).flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => /^[^.].*\.md$/i.test(file))
      .map((file) => [file.slice(0, -'.md'.length).toLowerCase(), join(folder, file)] as const),
  );
  return new Map(files);
}

/** The same text however the file was saved. Front matter is for other tools, and is left out. */
export function readSkill(file: string): string {
  const wrong = (what: string) => new SettingsError(`The skill ${file} ${what}`);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw wrong('is not a file.');
  if (stats.size > MAX_SKILL_BYTES) {
    throw wrong(`has ${stats.size} bytes, and the limit is ${MAX_SKILL_BYTES}. Shorten it.`);
  }
  const saved = new TextDecoder().decode(readFileSync(file));
  if (saved.includes('\uFFFD') || saved.includes('\0')) throw wrong('is not UTF-8. Save it so.');
  const text = saved.replace(/\r\n?/g, '\n').replace(FRONT_MATTER, '').trim();
  if (!text) throw wrong('is empty.');
  return text;
}
