import { isAbsolute, join } from "node:path";
import { isNamedBy, type Environment } from "../../../system/environment.ts";
import { isShown, type Machine, type View } from "./view.ts";

const SECRET_NAME =
  /KEY|TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|WEBHOOK|CONNECTION_?STRING|(^|_)(AUTH|AUTHORIZATION|PASS|PWD|PAT|JWT|DSN|SESSION|PRIVATE)(_|$)/i;
/** These lead to an account, or to a service of the machine's that is out of reach. */
const OUTSIDE =
  /^(AWS|AZURE|ARM|GOOGLE|GCLOUD|CLOUDSDK|DOCKER|SSH|GPG|DBUS|XDG|VIBE|GIT_(CONFIG|SSH))(_|$)|^KUBE|^(WAYLAND_)?DISPLAY$|^(XAUTHORITY|TMUX|OLDPWD|TMP|TEMP)$|ASKPASS$|_PROXY$/i;
const URL_WITH_LOGIN = /:\/\/[^/\s]*@/;
const OWN_LOOPBACK = "localhost,127.0.0.1,::1";

/** The user's, less all that may be a secret. An agent gets its own variables when it is started. */
export function environmentInside({ env, agents }: Machine, view: View, place: string): Environment {
  const isKept = ([name, value]: [string, string]): boolean =>
    !SECRET_NAME.test(name) &&
    !OUTSIDE.test(name) &&
    !URL_WITH_LOGIN.test(value) &&
    !isNamedBy(agents.variables, name) &&
    // Without it, a tool falls back on the sandbox's own home folder.
    (!isAbsolute(value) || (name.endsWith("PATH") && value.includes(":")) || isShown(view, value));
  return {
    ...Object.fromEntries(Object.entries(env).filter(isKept)),
    PATH: env.PATH ?? "",
    HOME: join(place, "home"),
    TMPDIR: join(place, "tmp"),
    NO_PROXY: OWN_LOOPBACK,
    no_proxy: OWN_LOOPBACK,
    NODE_USE_ENV_PROXY: "1",
  };
}
