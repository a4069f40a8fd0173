// xterm writes <style> elements and style attributes, which the page's policy forbids, and its
// `documentOverride` reaches only some of them. These put the same rules through the CSS object model.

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

/** A terminal makes all of its <style> elements while it opens. */
export function openStrictly(open: () => void): void {
  const createElement = (tag: string) => (tag === 'style' ? sheetHolder() : create(tag));
  Object.assign(document, { createElement });
  try {
    open();
  } finally {
    Reflect.deleteProperty(document, 'createElement');
  }
}

// A cell in a colour beyond the palette is a span with a style attribute.
HTMLSpanElement.prototype.setAttribute = function (this: HTMLElement, name, value) {
  if (name === 'style') this.style.cssText = value;
  else HTMLElement.prototype.setAttribute.call(this, name, value);
};
