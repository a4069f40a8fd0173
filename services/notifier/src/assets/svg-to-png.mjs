// Reads SVG, and writes it as a PNG. It brings its own font, since a server may have none.
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { initWasm, Resvg } from '@resvg/resvg-wasm';

const FACES = ['400-normal', '400-italic', '700-normal', '700-italic'];

const read = (name) => readFileSync(new URL(import.meta.resolve(name)));

await initWasm(read('@resvg/resvg-wasm/index_bg.wasm'));
// Despite their names, these files hold the whole font.
const fontBuffers = FACES.map((face) =>
  read(`@fontsource/dejavu-sans/files/dejavu-sans-latin-${face}.woff2`),
);
const drawing = new Resvg(await text(process.stdin), {
  background: 'white',
  font: { fontBuffers },
});
process.stdout.write(drawing.render().asPng());
