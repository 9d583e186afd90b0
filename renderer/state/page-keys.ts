/** The keys that the native menu doesn't have, in its notation. */
export const PAGE_KEYS = {
  always_allow: "CmdOrCtrl+Alt+Enter",
  send_now: "Alt+Enter",
  stop: "Escape",
  search: "CmdOrCtrl+F",
  previous_run: "Alt+ArrowUp",
  next_run: "Alt+ArrowDown",
  shell: "Control+`",
  jump_to_file: "CmdOrCtrl+P",
} as const;
