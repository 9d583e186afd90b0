// Draws this folder's PNG files from its SVG files: `npm run icons`.
import { Resvg } from "@resvg/resvg-js";
import { readFileSync, writeFileSync } from "node:fs";

const IMAGES = [
  { source: "icon.svg", target: "icon.png", pixels: 1024 },
  { source: "icon.svg", target: "window.png", pixels: 128 },
  { source: "tray.svg", target: "tray.png", pixels: 64 },
  { source: "tray-waiting.svg", target: "tray-waiting.png", pixels: 64 },
  { source: "tray-template.svg", target: "tray-template.png", pixels: 36 },
];

for (const { source, target, pixels } of IMAGES) {
  const drawing = new Resvg(readFileSync(new URL(source, import.meta.url)), {
    fitTo: { mode: "width", value: pixels },
  });
  writeFileSync(new URL(target, import.meta.url), drawing.render().asPng());
}
