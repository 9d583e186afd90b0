/** `3a`: the number of a task, and a letter for the attempt. */
export const RUN_ID = /^[1-9]\d{0,8}[a-z]$/;
