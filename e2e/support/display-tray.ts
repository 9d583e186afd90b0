import { BUS_DAEMON, connectToBus, propertiesOf } from "./display-bus.ts";
import type { Display } from "./display.ts";

const WATCHER = "org.kde.StatusNotifierWatcher";

export interface TrayItem {
  id: number;
  label: string;
  items: TrayItem[];
}

type Layout = [id: number, properties: Parameters<typeof propertiesOf>[0], children: [unknown, [Layout]][]];

/** Plays a Linux desktop's panel: it reads the app's tray menu and clicks in it over D-Bus. Start it before the app. */
export async function startPanel(display: Display) {
  const { bus, call } = connectToBus(display);
  let icon = { destination: "", path: "" };

  const watcher = {
    IsStatusNotifierHostRegistered: true,
    // The item gives its path, or its bus name with or without a path.
    RegisterStatusNotifierItem(service: string, { sender }: { sender: string }) {
      icon = { destination: sender, path: /\/.*/.exec(service)?.[0] ?? "/StatusNotifierItem" };
    },
  };
  bus.exportInterface(watcher, "/StatusNotifierWatcher", {
    name: WATCHER,
    methods: { RegisterStatusNotifierItem: ["s", ""] },
    properties: { IsStatusNotifierHostRegistered: "b" },
    signals: {},
  });
  await call(BUS_DAEMON, "RequestName", "su", [WATCHER, 0]);

  async function property(name: string) {
    const address = { ...icon, interface: "org.freedesktop.DBus.Properties" };
    const [[_signature, [value]]] = await call(address, "Get", "ss", ["org.kde.StatusNotifierItem", name]);
    return value;
  }

  async function callMenu(member: string, signature: string, body: unknown[]) {
    const address = { ...icon, path: await property("Menu"), interface: "com.canonical.dbusmenu" };
    return call(address, member, signature, body);
  }

  /** The menu's items without separators, or none until the app has shown its icon. */
  async function menu(): Promise<TrayItem[]> {
    if (!icon.destination) return [];
    const [_revision, layout] = await callMenu("GetLayout", "iias", [0, -1, []]);
    return toItem(layout).items;
  }

  return {
    menu,
    labels: async () => (await menu()).map(({ label }) => label),
    tooltip: async (): Promise<string> => (await property("ToolTip"))[2],
    /** Clicks an item, given the label of each menu on the way to it. */
    async click(...labels: string[]) {
      let item: TrayItem = { id: 0, label: "", items: await menu() };
      for (const label of labels) {
        const next = item.items.find((candidate) => candidate.label.includes(label));
        if (!next) throw new Error(`The tray has no "${label}" in ${JSON.stringify(item.items)}`);
        item = next;
      }
      await callMenu("Event", "isvu", [item.id, "clicked", ["i", 0], 0]);
    },
  };
}

function toItem([id, properties, children]: Layout): TrayItem {
  const { label = "" } = propertiesOf(properties) as { label?: string };
  const items = children.map(([_signature, [child]]) => toItem(child)).filter((item) => item.label !== "");
  // As a panel draws it: an underscore marks a shortcut, and two stand for one.
  return { id, label: label.replace(/_(.)/g, "$1"), items };
}
