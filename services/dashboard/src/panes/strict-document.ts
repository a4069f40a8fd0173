// xterm writes <style> elements and style attributes, which the page's policy forbids. It takes
// another document to work in, and this one puts the same rules through the CSS object model.

/** Stands in for a <style>. */
function sheetHolder(): HTMLElement {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  return Object.defineProperties(document.createElement('template'), {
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
  tag === 'style' ? sheetHolder() : Object.assign(document.createElement(tag), { setAttribute });

export const strictDocument = new Proxy(document, {
  get(real, name): unknown {
    if (name === 'createElement') return createElement;
    const value: unknown = Reflect.get(real, name);
    return typeof value === 'function' ? value.bind(real) : value;
  },
});
