import type { Caveat } from '@bloom/contracts';
import { bullets, oneLine, paragraphs, shorten } from '../../kernel/wording.ts';

const MOST_CAVEATS = 20;
const CAVEAT_CHARACTERS = 500;

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/;
const NONE = /^[\s\p{P}]*(none( known)?|nothing|n\/a|no caveats)?[\s\p{P}]*$/iu;
/** As in "Caveat: …", "**Not done:**" or "## Known limitations". */
const LABEL =
  /^[\s#*_>-]*(?:one )?(caveats?|(?:known )?limitations?|known issues?|left undone|not (?:done|tested|verified)|untested)[*_]*\s*(?::[*_]*\s*(.*))?$/i;
const ADMISSION =
  /\bI (?:(?:could|did|have|was) ?(?:not|n['’]t) (?:able to )?(?:run|test|verif|check|try|tried|implement|confirm|reproduc)|was unable to)|\bCaveat: /i;

/** Each item of a list, with the lines that continue it; or each line, where there is no list. */
function itemsOf(lines: string[]): string[] {
  const items: string[] = [];
  for (const line of lines.filter((each) => each.trim())) {
    const continues = items.length > 0 && !BULLET.test(line) && BULLET.test(lines[0] ?? '');
    items.push(`${continues ? items.pop() : ''} ${line.replace(BULLET, '')}`);
  }
  return items;
}

/** Those of a block labelled `caveats`. */
export const listedCaveats = (block: string) => itemsOf(block.split('\n'));

/** For an agent that gives no such block: what it labels as a caveat, or says that it did not do. */
export function caveatsInProse(prose: string): string[] {
  const lines = prose.replace(/^```[^]*?^```/gm, '').split(/\r?\n/);
  const found: string[] = [];
  for (let line; (line = lines.shift()) !== undefined;) {
    const [, label, text] = LABEL.exec(line) ?? [];
    if (!label) {
      const sentences = line.replace(BULLET, '').split(/(?<=[.!?])\s+(?=\p{Lu})/u);
      const admitted = sentences.filter((sentence) => ADMISSION.test(sentence));
      found.push(...admitted.map((sentence) => sentence.replace(/^Caveat: /i, '')));
      continue;
    }
    while (!text && lines[0]?.trim() === '') lines.shift();
    const end = lines.findIndex((next) => !next.trim() || next.startsWith('#') || LABEL.test(next));
    const items = text ? [text] : itemsOf(lines.splice(0, end < 0 ? lines.length : end));
    // "Not tested: Safari" means nothing without its label.
    const lead = /^(not|left|un)/i.test(label) ? `${label}: ` : '';
    found.push(...items.filter((item) => !NONE.test(item)).map((item) => lead + item.trim()));
  }
  return found;
}

/** One line each, none twice, and a bounded number. What is past the bound shares the last line. */
export function tidied(caveats: string[]): string[] {
  const all = [...new Set(caveats.map(oneLine))].filter((caveat) => !NONE.test(caveat));
  const rest = all.splice(MOST_CAVEATS - 1).join(' ');
  return [...all, ...(rest ? [rest] : [])].map((caveat) => shorten(caveat, CAVEAT_CHARACTERS));
}

const CAVEATS_SHOWN = 30;

/** For the owner, in Markdown. Empty where there is none. */
export function describeCaveats(caveats: readonly Caveat[]): string {
  const more = caveats.length - CAVEATS_SHOWN;
  const lines = caveats.slice(0, CAVEATS_SHOWN).map(({ task, text }) => `${task}: ${text}`);
  return paragraphs(
    caveats.length > 0 && `The agents' caveats:\n${bullets(lines)}`,
    more > 0 && `And ${more} more. \`bloom show\` gives those of a task.`,
  );
}
