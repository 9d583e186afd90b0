import type { Locator } from "@playwright/test";
import jsQR from "jsqr";

const SCALE = 4;

/** What a camera reads from the QR code in a command's output, on a dark terminal. */
export function scanText(output: string): string | undefined {
  const lines = output.split("\n").filter((line) => line.includes("█"));
  const width = Math.max(...lines.map((line) => line.length)) * SCALE;
  const height = lines.length * 2 * SCALE;
  const pixels = Uint8ClampedArray.from({ length: width * height * 4 }, (_, byte) => {
    const [column, row] = [(byte >> 2) % width, (byte >> 2) / width].map((pixel) => Math.floor(pixel / SCALE));
    const block = lines[row! >> 1]![column!];
    return block === "█" || block === (row! % 2 === 0 ? "▀" : "▄") ? 255 : 0;
  });
  return read(pixels, width, height);
}

export async function scanImage(image: Locator): Promise<string | undefined> {
  const { pixels, size } = await image.evaluate(async (element: HTMLImageElement) => {
    await element.decode();
    const context = new OffscreenCanvas(element.width, element.width).getContext("2d")!;
    context.drawImage(element, 0, 0, element.width, element.width);
    return { pixels: context.getImageData(0, 0, element.width, element.width).data, size: element.width };
  });
  return read(pixels, size, size);
}

function read(pixels: Uint8ClampedArray, width: number, height: number): string | undefined {
  return jsQR.default(pixels, width, height, { inversionAttempts: "dontInvert" })?.data;
}
