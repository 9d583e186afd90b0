import { useQuery } from "@tanstack/react-query";
import { Copy, Smartphone } from "lucide-react";
import type { ReactNode } from "react";
import type { Device } from "../../engine/contract/devices.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { ownDeviceId } from "../connection/pairing.ts";
import { queryClient, useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { copyText } from "../ui/copy.tsx";
import { QrCode } from "../ui/qr-code.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Ago } from "../ui/time.tsx";
import { usePairingCode } from "./use-pairing-code.ts";

/** Devices pair, and servers start, in other processes and with no event. */
const LOOK_MS = 2000;

export function Devices(): ReactNode {
  const query = useQuery({ queryKey: ["devices"], queryFn: () => seam.call("devices", {}), refetchInterval: LOOK_MS });
  return (
    <Loaded query={query} what="the devices">
      {({ devices, public_url }) => (
        <div className="devices">
          {/* A code is spent once a device has paired, and void once one is revoked. */}
          {public_url ? <PairDevice key={devices.length} address={public_url} /> : <NotServed />}
          {devices.length > 0 && (
            <ul aria-label="Paired devices">
              {devices.map((device) => (
                <DeviceRow key={device.id} device={device} />
              ))}
            </ul>
          )}
        </div>
      )}
    </Loaded>
  );
}

function NotServed(): ReactNode {
  return (
    <Empty icon={Smartphone} title="Use this project from your phone">
      Put a TLS proxy of your own, such as Tailscale's, in front of port 7428. Then run{" "}
      <code>vibe serve --public-url URL</code> in the project, and pair the phone here.
    </Empty>
  );
}

function PairDevice({ address }: { address: string }): ReactNode {
  const [pairing, makeCode] = usePairingCode(() => seam.call("pairDevice", {}));
  if (!pairing) {
    const action = (
      <Button look="primary" busy={makeCode.pending} onClick={() => makeCode.run()}>
        Show a QR code
      </Button>
    );
    return (
      <Empty icon={Smartphone} title="Pair a device" action={action}>
        This project is served at <code>{address}</code>. A paired device can do all that you can, commands included.
      </Empty>
    );
  }
  return (
    <div className="empty">
      <QrCode text={pairing.link} label="QR code of the pairing link" />
      <output className="pairing-code" aria-label="Pairing code">
        {pairing.code}
      </output>
      <p className="dim">
        Scan it, or type the code at <code>{address}</code>. It works once, for two minutes.
      </p>
      <div className="row">
        <Button icon={Copy} onClick={() => copyText(pairing.link)}>
          Copy link
        </Button>
        <Button onClick={() => makeCode.run()}>New code</Button>
      </div>
    </div>
  );
}

function DeviceRow({ device }: { device: Device }): ReactNode {
  const name = revealHidden(device.name);
  const revoke = useAction(async () => {
    const detail = "It is cut off at once, and the shells that it opened are closed. Its runs go on.";
    if (!(await confirm({ title: `Revoke “${name}”?`, detail, action: "Revoke" }))) return;
    await seam.call("revokeDevice", { device: device.id });
    await queryClient.invalidateQueries({ queryKey: ["devices"] });
  });
  return (
    <li className="allowed row">
      <div className="grow">
        <p className="row">
          <strong className="verbatim">{name}</strong>
          {device.id === ownDeviceId() && <span className="badge">This device</span>}
        </p>
        <p className="dim">
          {device.remembered ? "Remembered" : "Until its server stops"} · Last seen <Ago at={device.last_seen_at} />
        </p>
      </div>
      <Button aria-label={`Revoke ${name}`} onClick={() => revoke.run()}>
        Revoke
      </Button>
    </li>
  );
}
