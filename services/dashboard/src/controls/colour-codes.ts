import Anser from 'anser';

const HUES = ['red', 'yellow', 'green', 'cyan', 'blue', 'magenta'];
const DECORATIONS = new Set(['bold', 'dim', 'italic', 'underline', 'strikethrough']);

/* eslint-disable no-control-regex -- these are what is looked for */
/** A window's title or a link's address, and a choice of character set. */
const OTHER_CODES = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b[()][A-Z\d]/g;
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f]/g;
/* eslint-enable no-control-regex */

/** The nearest of a few hues, which each theme can then make readable. `rgb` is as in "187, 0, 0". */
function hueOf(rgb: string): string {
  const [red = 0, green = 0, blue = 0] = rgb.split(',').map(Number);
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (most - least < 40) return most > 60 && most < 170 ? 'grey' : 'plain';
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  return HUES.at(Math.round((angle * 3) / Math.PI)) ?? 'plain';
}

/** A progress bar draws its line again and again, and only the last drawing stays. */
const lastDrawing = (line: string) => line.split('\r').findLast(Boolean) ?? '';

/** What a program printed, as runs of text with the classes that its colour codes stand for. */
export function runsOf(printed: string): { text: string; classes: string }[] {
  const lines = printed.replace(OTHER_CODES, '').split('\n').map(lastDrawing);
  return Anser.ansiToJson(lines.join('\n'), { remove_empty: true }).map(
    ({ content, fg, bg, decorations }) => ({
      text: content.replace(UNPRINTABLE, ''),
      classes: [
        ...(bg ? [hueOf(bg), 'label'] : fg ? [hueOf(fg)] : []),
        ...decorations.filter((name) => DECORATIONS.has(name)),
      ]
        .filter((name) => name !== 'plain')
        .map((name) => `ansi-${name}`)
        .join(' '),
    }),
  );
}
