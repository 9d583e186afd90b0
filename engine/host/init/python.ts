import { system } from "../../system/os/index.ts";
import type { Folder, Toolchain } from "./folder.ts";

export const PYTHON_CONFIGS = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];

/** pytest and Ruff look through the folders below, but one with a lockfile of its own needs its own environment. */
export const python: Toolchain = (folder) => {
  const isLocked = folder.has("uv.lock") || folder.has("poetry.lock");
  const covered = isLocked ? [] : folder.above.flatMap(toolsOf);
  const tools = toolsOf(folder).filter((tool) => !covered.includes(tool));
  if (tools.length === 0 && folder.path !== ".") return undefined;
  const through = (runner: string): string[] => tools.map((tool) => `${runner} ${tool}`);
  if (folder.has("uv.lock")) return { checks: through("uv run"), setup: ["uv sync --locked"] };
  if (folder.has("poetry.lock")) return { checks: through("poetry run"), setup: ["poetry install"] };
  if (folder.above.some((other) => other.has("uv.lock"))) return { checks: through("uv run"), setup: [] };
  return { checks: through(`${pythonRunner(folder)} -m`), setup: [] };
};

/** What runs a script of the folder in its environment. */
export function pythonRunner(folder: Folder): string {
  if (folder.has("uv.lock")) return "uv run python";
  if (folder.has("poetry.lock")) return "poetry run python";
  return system.programs.python;
}

function toolsOf(folder: Folder): string[] {
  const text = PYTHON_CONFIGS.map((name) => folder.read(name)).join("\n");
  const hasPytest = text.includes("pytest") || folder.has("pytest.ini") || folder.has("conftest.py");
  const hasRuff = text.includes("[tool.ruff") || folder.has("ruff.toml");
  return [...(hasRuff ? ["ruff check"] : []), ...(hasPytest ? ["pytest"] : [])];
}
