import { createHash, randomBytes, randomInt, timingSafeEqual } from "node:crypto";
import { VibeError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";

/** No 0, 1, I, L, O or U, which are mistaken for others when a code is typed. */
const CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ";
const NEW_CODE = { remedy: { action: "pair" } } as const;

interface IssuedCode {
  code: string;
  project: string;
  expiresAt: number;
}

/** One server's secrets. They last until it stops. */
export class Credentials {
  readonly token = newSecret();
  /** The cookie's value. It opens only the streams, since a browser sends a cookie to every port of a host. */
  readonly streamKey = newSecret();
  #codes: IssuedCode[] = [];
  #wrongGuesses = 0;

  issueCode(project: string): IssuedCode {
    // Codes that have been guessed at don't get a second allowance of guesses.
    if (this.#wrongGuesses > 0) this.#codes = [];
    this.#wrongGuesses = 0;
    const issued = {
      code: `${randomLetters(4)}-${randomLetters(4)}`,
      project,
      expiresAt: Date.now() + LIMITS.pairingMs,
    };
    this.#codes = [...this.#liveCodes(), issued];
    return issued;
  }

  /** Uses a code up, and gives the project that it was made for. Case, spaces and dashes don't matter, and its link will do. */
  redeemCode(typed: string): string {
    if (this.#wrongGuesses >= LIMITS.pairingGuesses) {
      throw new VibeError("locked_out", `Too many wrong codes were tried, so no code works now.`, NEW_CODE);
    }
    const match = this.#liveCodes().find(({ code }) => isSameSecret(bare(code), bare(typed)));
    if (!match) {
      this.#wrongGuesses += 1;
      throw new VibeError("unauthorized", `That code is wrong, used or expired.`, NEW_CODE);
    }
    this.#codes = this.#codes.filter((issued) => issued !== match);
    return match.project;
  }

  voidCodes(): void {
    this.#codes = [];
  }

  #liveCodes(): IssuedCode[] {
    return this.#codes.filter(({ expiresAt }) => Date.now() < expiresAt);
  }
}

/** Takes the same time wherever the two differ, and whatever their lengths. */
export function isSameSecret(secret: string, offered = ""): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(secret), digest(offered));
}

function newSecret(): string {
  return randomBytes(32).toString("hex");
}

function randomLetters(length: number): string {
  return Array.from({ length }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join("");
}

function bare(code: string): string {
  return code.replace(/^[^]*#pair=|[\s-]/g, "").toUpperCase();
}
