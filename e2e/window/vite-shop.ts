import { join } from "node:path";
import { PACKAGE_ROOT } from "../support/paths.ts";
import type { WorldOptions } from "../support/world.ts";

export const cartOf = (...lines: [name: string, price: string][]) =>
  `document.querySelector("main").innerHTML = \`<h1>Your cart</h1>
${lines.map(([name, price]) => `<p class="${name.split(" ")[0].toLowerCase()}">${name}<span>${price}</span></p>`).join("\n")}\`;
`;

export const GOODS: [string, string][] = [
  ["Stoneware teapot", "42.00"],
  ["Two cups", "18.00"],
];

/** A Vite project. Its setup links the Vite that builds this package, in place of installing one. */
export const VITE_SHOP = {
  files: {
    ".gitignore": "node_modules\n",
    "package.json": { name: "shop", type: "module", scripts: { dev: "vite" } },
    "index.html": `<!doctype html><title>Shop</title><meta name="viewport" content="width=device-width">
<style>body { font: 16px Georgia, serif; margin: 40px; background: #fafaf6 } p { display: flex; justify-content: space-between; margin: 0; padding: 10px 0; border-bottom: 1px solid #ddd }</style>
<main></main><script type="module" src="/cart.js"></script>`,
    "cart.js": cartOf(...GOODS),
  },
  config: {
    setup: [
      `mkdir -p node_modules/.bin && ln -sf ${join(PACKAGE_ROOT, "node_modules/vite/bin/vite.js")} node_modules/.bin/vite`,
    ],
  },
} satisfies WorldOptions;
