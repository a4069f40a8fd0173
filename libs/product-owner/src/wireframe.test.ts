import { MAX_WIREFRAME_BYTES } from '@bloom/contracts';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sanitiseWireframe } from './wireframe.ts';

const OPEN = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 30">';
const drawing = (inside) => `${OPEN}<circle r="1"/>${inside}</svg>`;

it('keeps a drawing, with its styles as attributes and its text as text', () => {
  const given = `\uFEFF<?xml version="1.0"?>\r\n<svg width="400" viewBox="0,0,40,30" onload="x()">
    <g transform="translate(1, 2) rotate(3)"><rect width="4" style="fill: rgb(1,2,3); cursor: url(a)"/></g>
    <text font-family="'Open Sans'">Tom &amp; <tspan>Zoë</tspan><![CDATA[<b>]]></text></svg>`;
  expect(sanitiseWireframe(given)).toEqual({
    svg: `${OPEN}<g transform="translate(1, 2) rotate(3)"><rect width="4" fill="rgb(1,2,3)"/></g><text font-family="'Open Sans'">Tom &amp; <tspan>Zoë</tspan>&lt;b&gt;</text></svg>`,
  });
});

const ELEMENTS = [
  '<script>alert(1)</script>',
  '<h:script xmlns:h="http://www.w3.org/1999/xhtml">alert(1)</h:script>',
  '<title xmlns="http://www.w3.org/1999/xhtml">a</title>',
  '<foreignObject><rect/></foreignObject>',
  '<style>@import "//example.test/a.css";</style>',
  '<image href="//example.test/a.png"/>',
  '<use href="//example.test/a.svg#a"/>',
  '<a href="javascript:alert(1)"><rect/></a>',
  '<set attributeName="onclick" to="alert(1)"/>',
  '<?xml-stylesheet href="//example.test/a.css"?>',
  '<!-- <script> -->',
];
const ATTRIBUTES = [
  'onclick="alert(1)"',
  'xmlns:x="http://www.w3.org/1999/xlink" x:href="//example.test"',
  'fill="url(//example.test/a.svg#a)"',
  'fill="URL(a)"',
  'fill="&#117;rl(a)"',
  'fill="\\75rl(a)"',
  'fill="url(rgb(1))"',
  'style="fill: url(a); background: url(b)"',
  `fill='red" onclick="alert(1)'`,
];

it.each(ELEMENTS)('leaves out %s', (element) => {
  expect(sanitiseWireframe(drawing(element))).toEqual({ svg: drawing('') });
});

it.each(ATTRIBUTES)('leaves out %s', (attribute) => {
  expect(sanitiseWireframe(drawing(`<rect ${attribute}/>`))).toEqual({ svg: drawing('<rect/>') });
});

it.each([
  ['A box, then a list', 'not well-formed'],
  [drawing('<text>a & b<text>'), 'not well-formed'],
  [`<!DOCTYPE svg [<!ENTITY a SYSTEM "a.txt">]>${drawing('<text>&a;</text>')}`, 'not well-formed'],
  ['<html/>', 'one <svg>'],
  ['<svg><rect/></svg>', 'needs a viewBox'],
  [`${OPEN}<image/></svg>`, 'draws nothing'],
  [drawing(`${'<g>'.repeat(2000)}${'</g>'.repeat(2000)}`), 'nested more than'],
  [drawing('<g/>'.repeat(MAX_WIREFRAME_BYTES / 4)), 'the limit is'],
  [drawing(`<text>${'>'.repeat(MAX_WIREFRAME_BYTES / 2)}</text>`), 'the limit is'],
])('refuses what cannot be shown (%#)', (source, problem) => {
  expect(sanitiseWireframe(source).problem).toContain(problem);
});

it('gives SVG that it would itself leave alone, whatever the text', () => {
  const references = fc.array(fc.oneof(fc.nat(127), fc.nat(0x10ffff)).map((code) => `&#${code};`));
  fc.assert(
    fc.property(references, (codes) => {
      const text = codes.join('');
      const { svg } = sanitiseWireframe(drawing(`<text fill="${text}">${text}</text>`));
      expect(sanitiseWireframe(svg)).toEqual({ svg });
    }),
    { seed: 10, numRuns: 200 },
  );
});
