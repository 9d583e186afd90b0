import { connect } from "node:net";

const ANSWER_MS = 1000;

/** Whether something listens on a port of `localhost`, which a server may take for either of its addresses. */
export async function portAnswers(port: number): Promise<boolean> {
  return (await Promise.all(["127.0.0.1", "::1"].map((host) => answersAt(host, port)))).includes(true);
}

function answersAt(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host, port, timeout: ANSWER_MS });
    const end = (answers: boolean) => (): void => {
      socket.destroy();
      resolve(answers);
    };
    socket.on("connect", end(true)).on("error", end(false)).on("timeout", end(false));
  });
}
