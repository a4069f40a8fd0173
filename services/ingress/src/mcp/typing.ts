import { HttpProblem } from '@bloom/http';
import type { ToolCall } from './call.ts';
import { askOwner } from './consent.ts';
import type { Place } from './naming.ts';
import { siteOf } from './tool.ts';

/** Control characters are keys too, and the owner must see them. */
const visible = (text: string) =>
  text.replace(/[^\P{C}\n]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);

/** A terminal must be no way round the session's permission mode. */
export async function allowTyping(call: ToolCall, place: Place, to: string, text?: string) {
  const mode = place.mode ?? 'sandbox';
  if (mode === 'plan') throw new HttpProblem(403, 'In plan mode you can only read a terminal.');
  if (mode !== 'sandbox')
    await askOwner(call, { ...siteOf(place), to, quoting: text && visible(text) });
}
