import type { BrowserAction } from '../api/resources.ts';

const LOCAL = /^(localhost|[\d.]+|\[[\da-f:]+\]|[^/:]+\.localhost)(:\d+)?([/?#]|$)/i;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i;
const MAX_TYPED = 10_000;

/** What was typed into the address bar. Bloom refuses any scheme but the web's, and says so. */
export function addressOf(typed: string): string {
  const text = typed.trim();
  if (HAS_SCHEME.test(text)) return text;
  return `${LOCAL.test(text) ? 'http' : 'https'}://${text}`;
}

/** Two actions as one that does the same, where there is such a one. */
export function joined(a: BrowserAction, b: BrowserAction): BrowserAction | undefined {
  if (a.action === 'resize' && b.action === 'resize') return b;
  if (a.action === 'scroll' && b.action === 'scroll') {
    return { action: 'scroll', x: (a.x ?? 0) + (b.x ?? 0), y: a.y + b.y };
  }
  if (a.action === 'type' && b.action === 'type' && a.text.length + b.text.length <= MAX_TYPED) {
    return { action: 'type', text: a.text + b.text };
  }
}

const PRESSED = /^(Enter|Tab|Escape|Backspace|Delete|Home|End|Page(Up|Down)|Arrow\w+)$/;

interface Stroke {
  key: string;
  shiftKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
}

/** The key to press in the page. Text is typed instead, and most shortcuts stay the owner's. */
export function keyOf({ key, shiftKey, ctrlKey, metaKey }: Stroke): string | undefined {
  const command = ctrlKey || metaKey;
  if (!PRESSED.test(key) && !(command && /^[az]$/.test(key))) return;
  return [command && 'ControlOrMeta', shiftKey && 'Shift', key].filter(Boolean).join('+');
}
