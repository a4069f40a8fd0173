import { MAX_WIREFRAME_BYTES } from '@bloom/contracts';
import { DOMParser, Element, type Node, onWarningStopParsing, Text } from '@xmldom/xmldom';

const SVG = 'http://www.w3.org/2000/svg';
const MAX_DEPTH = 20;

const names = (list: string) => new Set(list.trim().split(/\s+/));

const DRAWN = names('rect circle ellipse line polyline polygon path text');
const WORDED = names('text tspan title desc');
const ELEMENTS = new Set(['g', ...DRAWN, ...WORDED]);

/** These may also be written in `style`, from where they are moved to attributes. */
const LOOKS = names(`
  fill fill-opacity fill-rule opacity stroke stroke-width stroke-opacity stroke-dasharray
  stroke-linecap stroke-linejoin font-family font-size font-style font-weight letter-spacing
  text-anchor text-decoration dominant-baseline`);
const GEOMETRY = names('x y dx dy x1 y1 x2 y2 cx cy r rx ry width height points d transform');

/** With no colon, slash or backslash, and no other function, a value can refer to nothing. */
const FUNCTIONS = /\b(?:rgba?|hsla?|translate|rotate|scale|matrix|skew[XY])\s*\([^()]*\)/g;
const isPlain = (value: string) =>
  /^[\w \t\r\n.,#%+'()-]+$/.test(value) && !/[()]/.test(value.replace(FUNCTIONS, ''));

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const NOT_XML = /[^ -\uD7FF\uE000-\uFFFC\u{10000}-\u{10FFFF}]/gu;
const escaped = (text: string) =>
  text
    .replace(/[\t\n\r\u0085\u2028\u2029]/g, ' ')
    .replace(NOT_XML, '')
    .replace(/[&<>]/g, (sign) => ESCAPES[sign] ?? '');

/** Its message completes "The wireframe …", for the model. */
class Unusable extends Error {}

/**
 * Writes a model's SVG anew from the elements, attributes and values on the lists above. Whatever
 * else it holds is left out, with all that is inside it.
 */
export function sanitiseWireframe(source: string): { svg: string } | { problem: string } {
  try {
    return { svg: withinLimit(rewrite(parse(withinLimit(source)))) };
  } catch (error) {
    if (error instanceof Unusable) return { problem: error.message };
    throw error;
  }
}

function withinLimit(svg: string): string {
  const bytes = Buffer.byteLength(svg);
  if (bytes <= MAX_WIREFRAME_BYTES) return svg;
  throw new Unusable(`has ${bytes} bytes, and the limit is ${MAX_WIREFRAME_BYTES}. Draw less.`);
}

function parse(source: string): Element | null {
  let fault = '';
  const parser = new DOMParser({
    onError(_level, message) {
      fault ||= message;
      onWarningStopParsing();
    },
  });
  try {
    return parser.parseFromString(source.trim(), 'image/svg+xml').documentElement;
  } catch {
    throw new Unusable(`is not well-formed XML: ${fault.slice(0, 200)}`);
  }
}

function rewrite(root: Element | null): string {
  if (!root || nameOf(root) !== 'svg') throw new Unusable('must be one <svg> element.');
  const box = (root.getAttribute('viewBox') ?? '')
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  if (box.length !== 4 || !box.every(Number.isFinite) || box.slice(2).some((side) => side <= 0)) {
    throw new Unusable('needs a viewBox, such as "0 0 400 300".');
  }
  const content = inside(root, 1);
  if (![...DRAWN].some((name) => content.includes(`<${name}`))) {
    throw new Unusable(`draws nothing. Only these are kept: ${[...ELEMENTS].join(', ')}.`);
  }
  return `<svg xmlns="${SVG}" viewBox="${box.join(' ')}"${attributesOf(root, false)}>${content}</svg>`;
}

/** Models often leave the namespace out. */
const nameOf = ({ namespaceURI, localName }: Element) =>
  (namespaceURI ?? SVG) === SVG ? (localName ?? '') : '';

function inside(parent: Element, depth: number): string {
  if (depth > MAX_DEPTH) throw new Unusable(`is nested more than ${MAX_DEPTH} deep.`);
  const write = (node: Node) => {
    if (node instanceof Text) return WORDED.has(nameOf(parent)) ? escaped(node.data) : '';
    if (!(node instanceof Element) || !ELEMENTS.has(nameOf(node))) return '';
    const [name, content] = [nameOf(node), inside(node, depth + 1)];
    return `<${name}${attributesOf(node, true)}${content ? `>${content}</${name}>` : '/>'}`;
  };
  return [...parent.childNodes].map(write).join('');
}

function attributesOf(element: Element, placed: boolean): string {
  const kept = new Map<string, string>();
  for (const { name, value } of element.attributes) {
    if (LOOKS.has(name) || (placed && GEOMETRY.has(name))) kept.set(name, value);
  }
  for (const declaration of (element.getAttribute('style') ?? '').split(';')) {
    const [name = '', ...value] = declaration.split(':').map((part) => part.trim());
    if (LOOKS.has(name)) kept.set(name, value.join(':'));
  }
  return [...kept]
    .filter(([, value]) => isPlain(value))
    .map(([name, value]) => ` ${name}="${value.replace(/\s+/g, ' ')}"`)
    .join('');
}
