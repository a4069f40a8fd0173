import { fromMarkdown } from 'mdast-util-from-markdown';

/** GitHub takes 65,536 characters. The rest is room for the marker and a closing line. */
export const BODY_LIMIT = 64_000;
const TITLE_LIMIT = 256;
const CUT = '\n\n*Cut here: GitHub takes no more.*';

/** Shows as nothing, and ends a mention or a comment's opening. */
const JOINER = '\u2060';
const MENTION = /(?<![a-z\d])(@|&#0*64;|&#x0*40;|&commat;)(?=[\w&\\])/gi;
const KEYWORD = String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)\b`;
const CLOSING = new RegExp(
  String.raw`(${KEYWORD}[\s:*_]{1,20})(?=\[?(?:(?:[\w.-]+/[\w.-]+)?\\?#\d|GH-\d|<?https?://\S{1,300}/(?:issues|pull)/\d))`,
  'gi',
);

/** "Fixes issue #4" reads the same and closes nothing. Code too, as it can reach a commit message. */
const withoutKeywords = (text: string) => text.replace(CLOSING, '$1issue ');
const withoutMentions = (text: string) => text.replace(MENTION, `$1${JOINER}`);

/** For a commit message, which has no code spans. */
export const plainText = (text: string) =>
  withoutMentions(withoutKeywords(text.replaceAll('\0', '')));

/** At most `limit` UTF-16 units, with no half of a character left. */
export const clip = (text: string, limit: number) =>
  text.slice(0, limit).replace(/[\ud800-\udbff]$/, '');

export function titleText(text: string) {
  const line = plainText(text.replace(/[\s\p{Cc}]+/gu, ' ').trim()).replace(/\p{Cs}/gu, '\ufffd');
  return line.length > TITLE_LIMIT ? `${clip(line, TITLE_LIMIT - 1)}…` : line || 'Untitled';
}

interface Node {
  type: string;
  children?: Node[];
  position?: { start: { offset?: number }; end: { offset?: number } };
}

/** Where code lies, in order. */
function codeIn(text: string) {
  const ranges: [number, number][] = [];
  const waiting: Node[] = [fromMarkdown(text)];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const [start, end] = [node.position?.start.offset ?? 0, node.position?.end.offset ?? 0];
    // In one of GitHub's tables, a bar or a line's end breaks a code span.
    const span = node.type === 'inlineCode' && !/[|\n]/.test(text.slice(start, end));
    if (span || node.type === 'code') ranges.push([start, end]);
    waiting.push(...(node.children ?? []).toReversed());
  }
  return ranges;
}

function defuse(text: string) {
  const prose = (part: string) => withoutMentions(part).replaceAll('<!--', `<${JOINER}!--`);
  let [result, at] = ['', 0];
  // A marker would count even in code.
  const source = text.replace(/<!--(?=\s*bloom)/gi, `<${JOINER}!--`);
  for (const [start, end] of /@|&|<!--/.test(source) ? codeIn(source) : []) {
    result += prose(source.slice(at, start)) + source.slice(start, end);
    at = end;
  }
  return result + prose(source.slice(at));
}

/** Closes a code block that runs to the end, which would swallow whatever follows. */
function closeFence(text: string) {
  if (!/```|~~~/.test(text)) return text;
  const last = fromMarkdown(`${text}\n\nend`).children.at(-1);
  const fence = /^ *(`{3,}|~{3,})/.exec(text.slice(last?.position?.start.offset))?.[1];
  return last?.type === 'code' && fence ? `${text}\n${clip(fence, 200)}` : text;
}

/** Markdown that notifies nobody, closes nothing, hides nothing in a comment, and fits. */
export const bodyText = (markdown: string, limit = BODY_LIMIT) =>
  fitted(markdown, limit, (text) => defuse(withoutKeywords(text)));

/** A comment can close nothing, so it may tell a person to write "Closes #4". */
export const commentText = (markdown: string) => fitted(markdown, BODY_LIMIT, defuse);

function fitted(markdown: string, limit: number, makeSafe: (text: string) => string) {
  const clean = markdown
    .replace(/\r\n?/g, '\n')
    .replace(/[\0\p{Cs}]/gu, '\ufffd')
    .replace(/^[\n\ufeff]+/, '')
    .trimEnd();
  let text = clip(clean, limit);
  let cut = text.length < clean.length;
  // Defusing and cutting can each turn code into prose, so go on until neither changes anything.
  for (let safe = makeSafe(text); safe !== text; safe = makeSafe(text)) {
    cut ||= safe.length > limit;
    const shorter = clip(safe, limit);
    text = shorter === text ? clip(text, text.length - 100) : shorter;
  }
  return closeFence(text) + (cut ? CUT : '');
}

/** Any text as a code span on one line. */
export function codeSpan(text: string) {
  const ticks = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const pad = ticks.length > 1 ? ' ' : '';
  return ticks + pad + text.replace(/\s+/g, ' ') + pad + ticks;
}

const CLOSES = new RegExp(
  String.raw`${KEYWORD}:?\s+(?:([\w.-]+/[\w.-]+)?#|GH-|https?://[^/\s]+/([\w.-]+/[\w.-]+)/issues/)(\d+)\b`,
  'gi',
);

/** The issues of `repo` that a pull request's body closes. Comments and code do not count. */
export function closedBy(body: string, repo: string): number[] {
  // Not the parser: anyone can write this text, and some Markdown takes seconds to parse.
  const prose = body.replace(/<!--[^]*?(?:-->|$)|(```|~~~)[^]*?(?:\1|$)|`[^`\n]*`/g, '…');
  const numbers = [...prose.matchAll(CLOSES)]
    .filter((match) => (match[1] ?? match[2] ?? repo).toLowerCase() === repo.toLowerCase())
    .map((match) => Number(match[3]));
  return [...new Set(numbers)];
}
