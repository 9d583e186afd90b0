import dbus from "@homebridge/dbus-native";
import type { Display } from "./display.ts";

export interface Address {
  destination: string;
  path: string;
  interface: string;
}

/** Connects to a display's session bus. The library's own types leave out most of what it can do. */
export function connectToBus(display: Display) {
  // oxlint-disable-next-line typescript/no-explicit-any
  const bus = (dbus as any).sessionBus({ busAddress: display.env.DBUS_SESSION_BUS_ADDRESS });
  // The bus ends with the display, which resets this connection.
  bus.connection.on("error", () => {});

  // oxlint-disable-next-line typescript/no-explicit-any
  function call(address: Address, member: string, signature?: string, body?: unknown[]): Promise<any[]> {
    return new Promise((resolve, reject) => {
      bus.invoke({ ...address, member, signature, body }, (error: Error | null, ...values: unknown[]) => {
        if (error) reject(new Error(`${member}: ${error.message}`));
        else resolve(values);
      });
    });
  }
  return { bus, call };
}

export const BUS_DAEMON: Address = {
  destination: "org.freedesktop.DBus",
  path: "/org/freedesktop/DBus",
  interface: "org.freedesktop.DBus",
};

/** Turns D-Bus's `a{sv}` into an object. */
export function propertiesOf(entries: [string, [unknown, unknown[]]][]): Record<string, unknown> {
  return Object.fromEntries(entries.map(([name, [_signature, [value]]]) => [name, value]));
}
