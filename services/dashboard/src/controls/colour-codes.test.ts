import { expect, it } from 'vitest';
import { runsOf } from './colour-codes.ts';

const shown = (printed) =>
  runsOf(printed)
    .map(({ text, classes }) => (classes ? `<${classes.replaceAll('ansi-', '')}>${text}</>` : text))
    .join('');

it.each([
  ['\x1b[1;31mFAIL\x1b[0m <b>a</b>', '<red bold>FAIL</> <b>a</b>'],
  ['\x1b[32mone\ntwo\x1b[39m three', '<green>one\ntwo</> three'],
  ['\x1b[33ma\x1b[34mb\x1b[35mc\x1b[96md', '<yellow>a</><blue>b</><magenta>c</><cyan>d</>'],
  ['\x1b[38;5;196ma\x1b[38;2;0;90;255mb', '<red>a</><blue>b</>'],
  ['\x1b[90ma\x1b[30mb\x1b[97mc', '<grey>a</>bc'],
  ['\x1b[30;42m PASS ', '<green label> PASS </>'],
  ['\x1b[8mnever hidden', 'never hidden'],
  ['10%\r\x1b[2K100%\r\ndone\x07', '100%\ndone'],
  ['\x1b]0;title\x07\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\\x1b(B', 'link'],
])('shows %j as %j', (printed, expected) => {
  expect(shown(printed)).toBe(expected);
});
