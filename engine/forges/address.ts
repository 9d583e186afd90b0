// Which forge an address is on. Only the user's own config names forges, so no token can be led to another host.
import type { ForgeSite } from "../contract/forge.ts";

export const GITHUB: ForgeSite = { kind: "github", url: "https://github.com" };

export interface RepositoryAt {
  site: ForgeSite;
  /** `owner/name`. */
  repository: string;
}

export interface TopicAt extends RepositoryAt {
  kind: "issue" | "pull_request";
  number: number;
}

/** git's short form for SSH, `git@host:owner/name`. One letter before the colon is a Windows drive. */
const SCP_LIKE = /^(?:[^@/]+@)?([^:/@]{2,}):(?!\/\/)(.+)$/;
const REPOSITORY = /^\/([\w-][\w.-]*\/(?!\.\.?$)[\w.-]+?)(?:\.git)?\/*$/;
const TOPIC = /^\/([\w-][\w.-]*\/[\w.-]+)\/(issues|pulls?)\/(\d{1,9})(?:\/.*)?$/;
/** GitHub's other names. */
const ALIAS = /^(www|ssh)\.(?=github\.com$)/;

export function parseRemote(address: string): URL | undefined {
  const [, host, path = ""] = SCP_LIKE.exec(address) ?? [];
  const url = URL.parse(host ? `ssh://${host}/${path.replace(/^\//, "")}` : address);
  return url?.hostname ? url : undefined;
}

export function repositoryAt(sites: ForgeSite[], url: URL): RepositoryAt | undefined {
  for (const site of sites) {
    const repository = REPOSITORY.exec(pathOn(site, url) ?? "")?.[1];
    if (repository) return { site, repository };
  }
  return undefined;
}

export function topicAt(sites: ForgeSite[], address: string): TopicAt | undefined {
  const url = URL.parse(address);
  for (const site of url ? sites : []) {
    const [, repository, kind, number] = TOPIC.exec((url && pathOn(site, url)) ?? "") ?? [];
    if (repository)
      return { site, repository, kind: kind === "issues" ? "issue" : "pull_request", number: Number(number) };
  }
  return undefined;
}

export function addressOf({ site, repository, kind, number }: TopicAt): string {
  const pulls = site.kind === "github" ? "pull" : "pulls";
  return `${site.url.replace(/\/+$/, "")}/${repository}/${kind === "issue" ? "issues" : pulls}/${number}`;
}

/** Forges ignore the letter case of names. */
export function isSameName(first: string, second: string): boolean {
  return first.toLowerCase() === second.toLowerCase();
}

export function ownerOf(repository: string): string {
  return repository.slice(0, repository.indexOf("/"));
}

/** The address of another repository on the same forge, reached in the same way. A password in it is left out. */
export function siblingAddress(address: string, repository: string): string {
  return address.replace(/^(https?:\/\/)[^/]*@/, "$1").replace(/[\w.-]+\/[\w.-]+\/*$/, `${repository}.git`);
}

/** The part of an address below the forge's own. SSH has a port of its own, and no path before the owner. */
function pathOn(site: ForgeSite, url: URL): string | undefined {
  const own = new URL(site.url);
  if (url.hostname.toLowerCase().replace(ALIAS, "") !== own.hostname) return undefined;
  if (!url.protocol.startsWith("http")) return url.pathname;
  const prefix = own.pathname.replace(/\/+$/, "");
  return url.port === own.port && url.pathname.startsWith(`${prefix}/`) ? url.pathname.slice(prefix.length) : undefined;
}
