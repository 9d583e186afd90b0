/** Sends texts one call at a time, since two requests can overtake each other. What is typed meanwhile goes as one. */
export function inOrder(
  send: (text: string) => Promise<unknown>,
  onError: (error: unknown) => void,
): (text: string) => void {
  let waiting = "";
  let isSending = false;
  async function drain(): Promise<void> {
    isSending = true;
    try {
      while (waiting) {
        const text = waiting;
        waiting = "";
        await send(text);
      }
    } catch (error) {
      // The rest of a command whose start was lost could be another command.
      waiting = "";
      onError(error);
    } finally {
      isSending = false;
    }
  }
  return (text) => {
    waiting += text;
    if (!isSending) void drain();
  };
}
