import { expect, test } from "vitest";
import { looksLikeKey } from "./agents.ts";

test.for(["dummy_Ab12Cd34Ef56Gh78Ij90", "DummyA1b2_c3D4e5F6_g7H8i9", "a0b1c2d3e4f5a6b7c8d9e0f1a2b3c4d5"])(
  "%s looks like a key",
  (name) => {
    expect(looksLikeKey(name)).toBe(true);
  },
);

test.for(["KEY", "ANTHROPIC_API_KEY_2", "AZURE_OPENAI_GPT4O_2024_API_KEY", "myCompanyGatewayApiKey2", "work_api_key"])(
  "%s is a name",
  (name) => {
    expect(looksLikeKey(name)).toBe(false);
  },
);
