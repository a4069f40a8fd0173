import { parseEnv } from 'node:util';

export type Redact = (text: string) => string;

export const REDACTED = '[redacted]';

/** Anything shorter would blank out ordinary words and numbers. */
const SHORTEST_SECRET = 6;

const SECRET_NAME =
  /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|CREDENTIALS?|AUTH|BEARER_TOKEN_\w+)$/i;
/** Values that every project has. */
const COMMONPLACE = /^(development|production|staging|testing|localhost|127\.0\.0\.1|0\.0\.0\.0)$/i;
const URL_CREDENTIALS = /:\/\/(?:([^\s/:@]*):)?([^\s/@]+)@/;

/** Secrets that are known by their look, whoever they belong to. */
const SHAPES = [
  /\bbloom_[0-9a-f]{20}_[0-9a-f]{64}/,
  /\bsk-(?:ant|proj)-[\w-]{16,}/,
  /\b(?:gh[pousr]_|github_pat_|glpat-|npm_)[A-Za-z0-9]{20}[\w-]*/,
  /\bfigd_[\w-]{20,}/,
  /\bxox[abprs]-[\w-]{16,}/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
].map(({ source }) => source);

const KEY_BEGINS = '-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----';
const KEY = `${KEY_BEGINS}[^]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)`;
/** What may stand between a key's lines: a line's end, quotes, a diff's sign, or `\n` in a string. */
const BETWEEN = String.raw`(?:\\[rn]|[^A-Za-z0-9\\]){1,200}`;
/** Only what looks like a key's lines. Otherwise its first line, in a comment, would hide the code after it. */
const KEY_IN_CODE = `${KEY_BEGINS}(?:${BETWEEN}[A-Za-z0-9+/=]{20,})+(?:${BETWEEN}[A-Za-z0-9+/=]{1,19}(?=[^A-Za-z0-9]{0,40}n?-----END))?`;

/** The user goes too. One that a program fills in, as `${user}:${password}`, is no secret. */
export const withoutUrlPasswords = (text: string) =>
  text.replace(/(?<=:\/\/)[^/\s:@]+:[^/\s@${}]+(?=@)/g, REDACTED);

/** The values of variables that are named like secrets, and the passwords in any that are URLs. */
export function secretsIn(env: object): string[] {
  return Object.entries(env).flatMap(([name, value]: [string, unknown]) => {
    if (typeof value !== 'string') return [];
    const [, user, password] = URL_CREDENTIALS.exec(value) ?? [];
    // Alone before the `@`, a token looks like a user's name, and only its length tells.
    const inUrl = password && (user !== undefined || password.length >= 16) ? [password] : [];
    return SECRET_NAME.test(name) ? [value, ...inUrl] : inUrl;
  });
}

/** The variables of a `.env` file. Node's parser would keep a BOM, and join lines that end in CR alone. */
export const variablesIn = (text: string) =>
  parseEnv(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')) as Record<string, string>;

/** base64 spells three bytes at a time, so in a longer text only a secret's whole threes are sure. */
const withinBase64 = (bytes: Buffer) =>
  bytes.length < 12 ? [] : bytes.subarray(0, bytes.length - (bytes.length % 3)).toString('base64');

/** As it stands, and as JSON, a URL or base64 would spell it. */
export const spellingsOf = (secret: string) => [
  ...new Set([
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(Buffer.from(secret).toString()),
    Buffer.from(secret).toString('base64').replace(/=+$/, ''),
    ...[0, 1, 2].flatMap((skipped) => withinBase64(Buffer.from(secret).subarray(skipped))),
  ]),
];

/**
 * Blanks out these secrets in all their spellings, and any that are known by their look. `inCode`
 * keeps every line in its place.
 */
export function redactor(secrets: Iterable<string | undefined>, { inCode = false } = {}): Redact {
  const spellings = [...secrets]
    // Output is read by the line, so each line of a long key must be known alone.
    .flatMap((secret = '') => [secret, ...secret.split('\n')].map((part) => part.trim()))
    .filter((secret) => secret.length >= SHORTEST_SECRET && !COMMONPLACE.test(secret))
    .flatMap(spellingsOf);
  const known = [...new Set(spellings)];
  const shapes = new RegExp([...SHAPES, inCode ? KEY_IN_CODE : KEY].join('|'), 'g');

  return (text) => {
    // Found first and blanked together, or one secret would hide where an overlapping one starts.
    const spans = [...text.matchAll(shapes)].map(({ index, 0: hit }) => span(index, hit));
    for (const secret of known) {
      for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
        spans.push(span(at, secret));
      }
    }
    let [clean, done] = ['', 0];
    for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
      if (start >= done) clean += text.slice(done, start) + REDACTED;
      if (inCode) clean += text.slice(Math.max(start, done), end).replace(/[^\n]+/g, '');
      done = Math.max(done, end);
    }
    return clean + text.slice(done);
  };
}

const span = (start: number, text: string) => ({ start, end: start + text.length });
