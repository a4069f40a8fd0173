import type { Part } from '@bloom/backup';
import { counted } from '../terminal/text.ts';

export const describeContents = (held: { parts: Part[]; position: number; files: number }) =>
  held.parts
    .map((part) =>
      part === 'log' ? `the log up to position ${held.position}` : counted(held.files, 'file'),
    )
    .join(' and ');
