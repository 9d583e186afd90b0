// These two run inside the previewed page, from their own source, so they may use nothing outside themselves.

/** The element at a point of the viewport: a selector that finds it alone, its box, and the start of its HTML. */
export function elementAt(x: number, y: number): unknown {
  const element = document.elementFromPoint(x, y);
  if (!element) return null;
  const nameOf = (node: Element): string => {
    const testId = node.getAttribute("data-testid");
    if (node.id) return `#${CSS.escape(node.id)}`;
    if (testId) return `[data-testid=${JSON.stringify(testId)}]`;
    const name =
      node.localName +
      [...node.classList]
        .slice(0, 2)
        .map((each) => `.${CSS.escape(each)}`)
        .join("");
    const siblings = [...(node.parentElement?.children ?? [])];
    const isAlone = siblings.filter((sibling) => sibling.matches(name)).length < 2;
    return isAlone ? name : `${name}:nth-child(${siblings.indexOf(node) + 1})`;
  };
  let selector = nameOf(element);
  for (
    let node = element.parentElement;
    node && document.querySelectorAll(selector).length > 1;
    node = node.parentElement
  )
    selector = `${nameOf(node)} > ${selector}`;
  const { left, top, width, height } = element.getBoundingClientRect();
  return {
    selector: selector.slice(-300),
    html: element.outerHTML.slice(0, 1500),
    box: { x: left, y: top, width, height },
  };
}

/** Scrolls the innermost box at a point that can still move. */
export function scrollAt(x: number, y: number, left: number, top: number): void {
  for (let node = document.elementFromPoint(x, y); node; node = node.parentElement) {
    const before = [node.scrollLeft, node.scrollTop].join();
    node.scrollBy({ left, top, behavior: "instant" });
    if (before !== [node.scrollLeft, node.scrollTop].join()) return;
  }
}
