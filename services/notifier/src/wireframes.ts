import { fileURLToPath } from 'node:url';
import { oneLine, shorten } from '@bloom/domain';
import { execa } from 'execa';

const PROGRAM = fileURLToPath(new URL('./assets/svg-to-png.mjs', import.meta.url));
const TIMEOUT_MS = 30_000;

const WIDTH = 1000;
const MARGIN = 24;
const TITLE = { height: 80, characters: 44 };
/** A drawing of another shape is centred. Telegram refuses a photo that is very long or flat. */
const HEIGHTS = { least: 200, most: 2000 };

const asXml = (text: string) =>
  text
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '')
    .replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** The title is in the picture, so that it stays with it in every service, and in a gallery. */
function titled(title: string, wireframe: string): string {
  const [, across, down] = /viewBox="\S+ \S+ (\S+) ([^"]+)"/.exec(wireframe) ?? [];
  const width = WIDTH - 2 * MARGIN;
  const natural = Math.round((width * Number(down)) / Number(across));
  const height = Math.min(Math.max(natural, HEIGHTS.least), HEIGHTS.most);
  const place = `x="${MARGIN}" y="${TITLE.height}" width="${width}" height="${height}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${TITLE.height + height + MARGIN}">`,
    `<text x="${MARGIN}" y="54" font-size="32" font-weight="bold">`,
    `${asXml(shorten(oneLine(title), TITLE.characters))}</text>`,
    // A browser's size, where the drawing names none.
    `<g font-size="16">${wireframe.replace('<svg', `<svg ${place}`)}</g>`,
    '</svg>',
  ].join('');
}

/**
 * A study's sanitised SVG as a PNG, since no chat service shows SVG. Another process draws it: a
 * small drawing can take very long, and must not hold up the services in this one.
 */
export async function drawWireframe(
  title: string,
  wireframe: string,
  cancelSignal?: AbortSignal,
): Promise<Buffer> {
  const { stdout } = await execa(process.execPath, [PROGRAM], {
    input: titled(title, wireframe),
    encoding: 'buffer',
    stripFinalNewline: false,
    extendEnv: false,
    env: {},
    timeout: TIMEOUT_MS,
    cancelSignal,
  });
  return Buffer.from(stdout);
}
