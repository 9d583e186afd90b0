// xterm.js styles itself with <style> elements and style attributes, which the page's CSP refuses so that no markup can
// bring a style. The CSP does allow a script to set the same through the CSSOM.

const createElement = document.createElement.bind(document);

// Its cells are spans, and it has no option for how they get a colour.
HTMLSpanElement.prototype.setAttribute = function (this: HTMLElement, name: string, value: string): void {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
};

/** A terminal makes its style elements as it opens. The sheets that stand in for them last until the signal fires. */
export function withOwnStyles(signal: AbortSignal, open: () => void): void {
  Reflect.set(document, "createElement", (tag: string) =>
    tag === "style" ? sheetElement(signal) : createElement(tag),
  );
  try {
    open();
  } finally {
    Reflect.deleteProperty(document, "createElement");
  }
}

function sheetElement(signal: AbortSignal): HTMLElement {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  signal.addEventListener("abort", () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((each) => each !== sheet);
  });
  return Object.defineProperty(createElement("template"), "textContent", {
    set(text: string): void {
      sheet.replaceSync(text);
    },
  });
}
