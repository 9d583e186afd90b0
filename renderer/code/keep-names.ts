import type { Root } from "mdast";
import { visit } from "unist-util-visit";

/** A remark plugin. In `src/__init__.py` the underscores are part of a name, though Markdown takes them for emphasis. */
export function keepNames(): (tree: Root, file: { toString(): string }) => void {
  return (tree, file) => {
    const source = file.toString();
    visit(tree, ["strong", "emphasis"], ({ position }, index, parent) => {
      const { offset: start = 0 } = position?.start ?? {};
      const { offset: end = 0 } = position?.end ?? {};
      const value = source.slice(start, end);
      const isInName = /[/.]/.test(source.charAt(start - 1)) || /^(\.\w|[/(])/.test(source.slice(end, end + 2));
      if (isInName && /^_\S+$/.test(value) && index !== undefined)
        parent?.children.splice(index, 1, { type: "text", value });
    });
  };
}
