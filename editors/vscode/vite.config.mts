import { copyFileSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig } from "vite";

const fromHere = (path: string): string => resolve(import.meta.dirname, path);

export default defineConfig({
  root: import.meta.dirname,
  ssr: { noExternal: true },
  build: {
    ssr: "src/extension.ts",
    target: "node20",
    rolldownOptions: { external: ["vscode"], output: { format: "cjs", entryFileNames: "extension.cjs" } },
  },
  plugins: [
    {
      name: "icons",
      writeBundle() {
        copyFileSync(fromHere("../../resources/icons/window.png"), fromHere("dist/icon.png"));
        copyFileSync(fromHere("../../resources/icons/tray-template.svg"), fromHere("dist/activity.svg"));
      },
    },
  ],
});
