import { expect } from "@playwright/test";
import { BUS_DAEMON, connectToBus, propertiesOf } from "./display-bus.ts";
import type { Display } from "./display.ts";

const DUNST = {
  destination: "org.freedesktop.Notifications",
  path: "/org/freedesktop/Notifications",
  interface: "org.dunstproject.cmd0",
};

/** Runs dunst, a real notification server, with notifications that stay until something closes them. */
export async function startNotifications(display: Display) {
  const { call } = connectToBus(display);
  const dunst = display.start("dunst", ["-config", "-"]);
  dunst.stdin?.end("[global]\nmarkup = full\nstack_duplicates = false\n[urgency_normal]\ntimeout = 0\n");
  await expect.poll(() => call(BUS_DAEMON, "NameHasOwner", "s", [DUNST.destination])).toEqual([true]);

  return {
    displayed: async (): Promise<number> => {
      const address = { ...DUNST, interface: "org.freedesktop.DBus.Properties" };
      const [[_signature, [count]]] = await call(address, "Get", "ss", [DUNST.interface, "displayedLength"]);
      return count;
    },
    clickFirst: () => call(DUNST, "NotificationAction", "u", [0]),
    /** Closes what is on the screen, and gives its text, oldest first. dunst tells the text only of closed ones. */
    dismissAll: async () => {
      await call(DUNST, "NotificationCloseAll");
      const [history] = await call(DUNST, "NotificationListHistory");
      return (history as Parameters<typeof propertiesOf>[0][])
        .map(propertiesOf)
        .sort((first, second) => Number(first.id) - Number(second.id))
        .map(({ summary, body }) => ({ summary, body }));
    },
  };
}
