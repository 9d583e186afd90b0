/** The preload script bundles this file, so it imports nothing. */
export type RequestChannel = "call" | "shell" | "open-stream" | "pull" | "close-stream";

export const SIGNAL_CHANNEL = "signal";
