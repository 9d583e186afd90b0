import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { wrapExactly } from "./cells.ts";
import { Pager } from "./pager.ts";

test("shows what scrolling through all the wrapped rows would", () => {
  const lines = fc.array(fc.stringMatching(/^[a-z日 ]{0,30}$/), { maxLength: 20 });
  const moves = fc.array(fc.oneof(fc.integer({ min: -9, max: 9 }), fc.constantFrom(-Infinity, Infinity)));
  const size = fc.integer({ min: 2, max: 12 });
  const property = fc.property(lines, moves, size, size, fc.boolean(), (text, steps, width, height, follows) => {
    const rows = text.flatMap((line) => wrapExactly(line, width));
    const last = Math.max(0, rows.length - height);
    const pager = new Pager(wrapExactly, follows);
    let top = follows ? last : 0;
    for (const step of steps) {
      expect(pager.view(text, width, height)).toEqual(rows.slice(top, top + height));
      expect(pager.isAtEnd).toBe(top === last);
      pager.scroll(step);
      top = Math.max(0, Math.min(last, top + step));
    }
  });
  fc.assert(property, { seed: 1 });
});

test("wraps only the lines in view", () => {
  const wrap = vi.fn(wrapExactly);
  const lines = Array.from({ length: 100_000 }, (_line, index) => String(index));

  expect(new Pager(wrap, true).view(lines, 80, 2)).toEqual(["99998", "99999"]);
  expect(wrap).toHaveBeenCalledTimes(2);
});
