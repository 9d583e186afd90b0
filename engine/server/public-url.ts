import { VibeError } from "../contract/errors.ts";

const EXAMPLE = "such as https://my-laptop.my-tailnet.ts.net";

/** The origin of the user's TLS proxy, from what they typed. */
export function parsePublicUrl(typed: string): string {
  const refuse = (problem: string): never => {
    throw new VibeError("invalid_input", `The public URL ${problem}.`);
  };
  const url = URL.canParse(typed) ? new URL(typed) : undefined;
  if (url?.protocol === "http:") return refuse("must begin with https://, or tokens would travel unencrypted");
  if (url?.protocol !== "https:" || !/^([\w.-]+|\[.+\])$/.test(url.hostname))
    return refuse(`must be the whole address of your TLS proxy, ${EXAMPLE}`);
  if (url.href !== `${url.origin}/`)
    return refuse(`can have only a host and a port, as in ${url.origin}. Have the proxy serve Vibe at its root`);
  return url.origin;
}

/** Whether a Host header names the proxy. Some proxies leave the port out, and some add the default one. */
export function isPublicHost(publicUrl: string, host = ""): boolean {
  const { hostname, port } = new URL(publicUrl);
  return [hostname, `${hostname}:${port || 443}`].includes(host.toLowerCase());
}
