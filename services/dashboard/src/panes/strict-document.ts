// xterm writes <style> elements and style attributes, which the page's policy forbids. It takes
// another document to work in, and this one puts the same rules through the CSS object model.

const create = document.createElement.bind(document);

/** Stands in for a <style>. */
function sheetHolder(): HTMLElement {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  return Object.defineProperties(create('template'), {
    textContent: { set: (rules: string) => sheet.replaceSync(rules) },
    remove: {
      value() {
        document.adoptedStyleSheets = document.adoptedStyleSheets.filter((it) => it !== sheet);
      },
    },
  });
}

function setAttribute(this: HTMLElement, name: string, value: string) {
  if (name === 'style') this.style.cssText = value;
  else HTMLElement.prototype.setAttribute.call(this, name, value);
}

const createElement = (tag: string) =>
  tag === 'style' ? sheetHolder() : Object.assign(create(tag), { setAttribute });

export const strictDocument = new Proxy(document, {
  get(real, name): unknown {
    if (name === 'createElement') return createElement;
    const value: unknown = Reflect.get(real, name);
    return typeof value === 'function' ? value.bind(real) : value;
  },
});

/** While it opens, xterm 6.0 makes its scroll bar's <style> in the real document all the same. */
export function openStrictly(open: () => void): void {
  Object.assign(document, { createElement });
  try {
    open();
  } finally {
    Reflect.deleteProperty(document, 'createElement');
  }
}
