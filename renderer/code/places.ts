// Finding `path:line` in an agent's words.
import type { Link, Root, Text } from "mdast";
import { SKIP, visit } from "unist-util-visit";

export interface Place {
  path: string;
  line?: number;
}

const PATH = String.raw`(?:[\p{L}\p{N}_@.+[\]-]{0,200}/){0,40}[\p{L}\p{N}_@.+[\]-]{0,200}\.\p{L}\w{0,15}`;
const LINE = String.raw`:\d{1,9}(?:[-:–]\d{1,9})?`;
const IN_PROSE = new RegExp(String.raw`(?<![^\s("'])(${PATH}${LINE})(?!\w)`, "u");
const IN_CODE = /^(?!\w+:\/\/|localhost:)[^\s:]*\p{L}[^\s:]*:\d{1,9}([-:–]\d{1,9})?$/u;

/** What a link's address names in the project: `src/a.ts:3`, `/whole/path#L3` or a `file:` address. */
export function placeIn(address: string): Place | undefined {
  const [, path, line] = /^(?:file:\/\/)?([^:#?]+?)(?:(?::|#L)(\d{1,9})(?:[-:–]L?\d+)?)?$/.exec(decoded(address)) ?? [];
  return path && !path.startsWith("//") ? { path, line: line ? Number(line) : undefined } : undefined;
}

function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** A remark plugin that makes a link of each. */
export function linkPlaces(): (tree: Root) => void {
  return (tree) =>
    visit(tree, (node, index, parent) => {
      if (node.type === "link" || node.type === "linkReference") return SKIP;
      if (!parent || index === undefined) return undefined;
      if (node.type === "inlineCode" && IN_CODE.test(node.value)) {
        parent.children[index] = { type: "link", url: node.value, children: [node] };
        return SKIP;
      }
      const pieces = node.type === "text" && /:\d/.test(node.value) ? node.value.split(IN_PROSE) : [];
      if (pieces.length < 2) return undefined;
      const nodes = pieces.map((value, at): Text | Link =>
        at % 2 ? { type: "link", url: value, children: [{ type: "text", value }] } : { type: "text", value },
      );
      parent.children.splice(index, 1, ...nodes);
      return index + nodes.length;
    });
}
