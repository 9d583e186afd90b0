import { shellWord } from "../../system/shell-word.ts";

/** What to do about OpenSSH's complaint. Vibe can answer none of its questions, so the user must connect once. */
export function adviceOnSsh(host: string, complaint: string): string | undefined {
  const command = `"ssh ${shellWord(host)}"`;
  if (/IDENTIFICATION HAS CHANGED/.test(complaint))
    return "Its host key is not the one that you know. Find out why before you change your known_hosts.";
  if (/Host key verification failed/.test(complaint))
    return `Its host key is not known yet. Run ${command} once, and check the key before you accept it.`;
  if (/Permission denied \(|Too many authentication failures/.test(complaint))
    return `No key was accepted, and Vibe can't type a password. Authorize your key there, or add it with "ssh-add", until ${command} asks nothing.`;
  if (/Could not resolve hostname/.test(complaint)) return "Correct the host's name, or add it to your SSH config.";
  if (/connect to host|kex_exchange_identification|Connection (closed|reset|timed out)/.test(complaint))
    return `Check that it is up, and that ${command} gets through.`;
  return undefined;
}
