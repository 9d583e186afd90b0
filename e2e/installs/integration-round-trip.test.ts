import fc from "fast-check";
import { parse as parseJsonc, type ParseError } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { describe, expect, test } from "vitest";
import { createWorld } from "../support/world.ts";
import { addIntegration, removeIntegration } from "../../engine/agents/integrate/integration.ts";

const oneOf = fc.constantFrom;
const subset = (...items: string[]) => fc.shuffledSubarray(items);

/** Text that looks like syntax, or like Vibe's own. */
const awkward = oneOf("plain", "é 漢 🙂", '"vibe": {},', "[servers.vibe]", "} // # ,", "--added-by-vibe", "$& $1");

const jsonGap = fc
  .array(
    fc.oneof(
      oneOf(" ", "\t", "\n", "\n  ", "\n\n", "\r\n"),
      awkward.map((text) => `// ${text}\n`),
      awkward.map((text) => `/* ${text} */`),
    ),
    { maxLength: 3 },
  )
  .map((parts) => parts.join(""));

function jsonObject(keys: string[], valueOf: (key: string) => fc.Arbitrary<string>): fc.Arbitrary<string> {
  const property = (key: string) =>
    fc.tuple(jsonGap, jsonGap, valueOf(key), jsonGap).map(([a, b, value, c]) => `${a}"${key}":${b}${value}${c}`);
  return subset(...keys)
    .chain((chosen) => fc.tuple(fc.tuple(...chosen.map(property)), oneOf("", ","), jsonGap))
    .map(([properties, comma, gap]) => `{${properties.join(",")}${properties.length > 0 ? comma : ""}${gap}}`);
}

const jsonValue = fc.oneof(
  oneOf("1.50", "null", "[1, 2,]", '"\\u00e9"', '{"servers":{"vibe":1}}'),
  awkward.map((text) => JSON.stringify(text)),
);
const jsonRoot = jsonObject(["servers", "theme", "vibe"], (key) =>
  key === "servers" ? jsonObject(["one", "vibe2"], () => jsonValue) : jsonValue,
);
const jsonConfig = fc.tuple(jsonGap, fc.option(jsonRoot, { freq: 12 }), jsonGap).map((parts) => parts.join(""));

const tomlGap = fc.oneof(
  oneOf("\n", "\n\n", "  \n", "\r\n"),
  awkward.map((text) => ` # ${text}\n`),
);
const tomlLines = (...lines: string[]) =>
  subset(...lines)
    .chain((chosen) => fc.tuple(...chosen.map((line) => tomlGap.map((gap) => line + gap))))
    .map((chosen) => chosen.join(""));
const tomlPairs = tomlLines("model = 'x'", 'notes = """\n[servers.vibe]\n"""', "list = [\n  [1],\n]", "vibe = 1_000");
const tomlTables = ["[ui]\n  dark = true", "[[hooks]]", "[other.vibe]"];
const tomlConfig = fc
  .oneof(
    fc.tuple(tomlPairs, tomlLines(...tomlTables, "[servers]", '[ "servers".one ]\ncommand = "one"')),
    fc.tuple(
      tomlPairs,
      oneOf("servers = {}\n", "servers = { one = { a = 1 } }\n", "servers = {\n one = 1,\n}\n", "servers.one.a = 1\n"),
      tomlLines(...tomlTables),
    ),
  )
  .map((parts) => parts.join(""));

/** As different editors save it. */
function saved(config: fc.Arbitrary<string>): fc.Arbitrary<string> {
  return fc.tuple(config, fc.boolean(), fc.boolean(), fc.boolean()).map(([text, hasMark, isWindows, isTrimmed]) => {
    const lines = isWindows ? text.replace(/\r?\n/g, "\r\n") : text;
    return (hasMark ? "\uFEFF" : "") + (isTrimmed ? lines.trimEnd() : lines);
  });
}

type Edit = (text: string) => string;
const prepending = (line: string) => (text: string) => text.replace(/^\uFEFF?/, (mark) => mark + line);
const appending = (line: string) => (text: string) => text + line;
const renaming: Edit = (text) => text.replaceAll("one", "renamed").replaceAll("plain", "fancy");

const FORMATS = [
  {
    file: "config.jsonc",
    config: saved(jsonConfig),
    edit: oneOf<Edit[]>(prepending("// mine\n"), appending("\n// mine"), renaming),
    parse: (text: string) => {
      const errors: ParseError[] = [];
      const value = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      expect(errors).toEqual([]);
      return value ?? {};
    },
  },
  {
    file: "config.toml",
    config: saved(tomlConfig),
    edit: oneOf<Edit[]>(
      prepending("mine = 1\n"),
      appending("\n# mine\n"),
      appending("\nmine = 1\n"),
      appending("\n[mine]\nkey = 1\n"),
      renaming,
    ),
    parse: (text: string) => getStaticTOMLValue(parseTOML(text, { tomlVersion: "1.1" })),
  },
];

describe.each(FORMATS)("any $file", ({ file, config, edit, parse }) => {
  function setUp() {
    const { home, data, env } = createWorld();
    const site = { env, dataDir: data.path, programs: data.path };
    const mcp = { global: file, project: file, key: "servers" };
    const entry = { id: "mine", name: "Mine", acp: { command: "mine" }, mcp };
    return {
      write: (text: string) => home.write({ [file]: text }),
      add: () => (addIntegration(entry, site, "global"), home.read(file)),
      remove: () => (removeIntegration(entry, site, "global"), home.read(file)),
      vibe: { command: data.file("bin/vibe"), args: ["mcp", "--added-by-vibe"] },
    };
  }
  const valuesOf = (text: string) => parse(text.replace(/^\uFEFF/, ""));

  test("gains the entry and nothing else, once, and is restored byte for byte", () => {
    const { write, add, remove, vibe } = setUp();
    const property = fc.property(config, (original) => {
      write(original);
      const before = valuesOf(original);
      const added = add();
      expect(valuesOf(added)).toEqual({ ...before, servers: { ...before.servers, vibe } });
      expect(add()).toBe(added);
      expect(remove()).toBe(original);
    });
    fc.assert(property, { seed: 28, numRuns: 300 });
  });

  test("keeps an edit made in between, as if Vibe had never been there", () => {
    const { write, add, remove } = setUp();
    const property = fc.property(config, edit, (original, change) => {
      write(original);
      write(change(add()));
      expect(remove()).toBe(change(original));
    });
    fc.assert(property, { seed: 28, numRuns: 300 });
  });
});
