import { statSync } from 'node:fs';
import { UsageError } from '../terminal/index.ts';

export interface Place {
  file: string;
  line?: number;
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** `a.ts:42`, and the forms that people paste from compilers, grep and GitHub. */
export function readPlace(typed: string): Place {
  if (isFile(typed)) return { file: typed };
  if (/(:|#L)\d+(-L?|\.\.|,)\d+$/.test(typed)) {
    throw new UsageError('Ask about one line, or leave the line out to see the whole file.');
  }
  const [, file = typed, digits] = /^(.+?)(?::|#L)(\d+)(?::\d+)?:?$/s.exec(typed) ?? [];
  if (digits === undefined) return { file };
  const line = Number(digits);
  if (line >= 1 && Number.isSafeInteger(line)) return { file, line };
  throw new UsageError(`There is no line ${digits}. Lines count from 1.`);
}
