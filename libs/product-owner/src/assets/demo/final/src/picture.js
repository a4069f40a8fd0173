const ROWS = 13;
// A terminal's cells are about twice as tall as they are wide.
const COLUMNS = ROWS * 2;

/** The middles of `count` cells that span -1 to 1. */
const across = (count) => Array.from({ length: count }, (_, i) => (2 * i + 1) / count - 1);

function cell(x, y, cycle) {
  const edge = Math.sqrt(1 - y * y);
  if (Math.abs(x) > edge) return ' ';
  const shadow = edge * Math.cos(2 * Math.PI * cycle);
  return (cycle < 0.5 ? x : -x) > shadow ? '█' : '░';
}

export function draw(cycle) {
  const row = (y) => across(COLUMNS).map((x) => cell(x, y, cycle));
  return across(ROWS)
    .map((y) => `  ${row(y).join('')}`.trimEnd())
    .join('\n');
}
