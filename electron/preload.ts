import { contextBridge, ipcRenderer } from "electron";
import type { Bridge, Reply, Signal } from "../engine/contract/desktop.ts";
import { SIGNAL_CHANNEL, type RequestChannel } from "./ipc/channels.ts";

const listeners = new Set<(signal: Signal) => void>();
const unheard: Signal[] = [];

ipcRenderer.on(SIGNAL_CHANNEL, (_event, signal: Signal) => {
  if (listeners.size === 0) unheard.push(signal);
  for (const listener of listeners) listener(signal);
});

function request<Value>(channel: RequestChannel, ...values: unknown[]): Promise<Reply<Value>> {
  return ipcRenderer.invoke(channel, ...values);
}

const bridge: Bridge = {
  call: (name, input) => request("call", name, input),
  shell: (name, input) => request("shell", name, input),
  openStream: (stream) => request("open-stream", stream),
  pull: (stream) => request("pull", stream),
  closeStream: (stream) => request("close-stream", stream),
  onSignal(listener) {
    listeners.add(listener);
    for (const signal of unheard.splice(0)) listener(signal);
    return () => void listeners.delete(listener);
  },
};

contextBridge.exposeInMainWorld("vibe", bridge);
