import type { IntegrationPart } from "../../contract/integration.ts";

/** The place for Vibe's MCP entry or skill in one file, as the file was when this was made. */
export interface Part {
  readonly file: string;
  readonly state: Exclude<IntegrationPart["state"], "unreadable">;
  /** Only while it is absent. */
  add(): void;
  /** Only once it is added. */
  refresh(): void;
  /** Only once it is added. */
  remove(): void;
}
