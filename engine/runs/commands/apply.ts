import { VibeError } from "../../contract/errors.ts";
import { operations } from "../../contract/operations.ts";
import type { CommandName } from "../../contract/parts/part.ts";
import { Pause } from "../../contract/pause.ts";
import type { Letter } from "../../store/inbox.ts";
import { stageCommand } from "../../workflows/all.ts";
import { command, type Command } from "../../workflows/work.ts";
import { Prune, removeLeftovers } from "../leftovers.ts";
import { PlaceNews } from "../services/hosting.ts";
import { Probe, ServiceStart } from "../services/site.ts";
import type { OwnerContext } from "./context.ts";
import { CarryOn, carryOn, setControls } from "./controls.ts";
import { answer, approve, reject } from "./decisions.ts";
import { edit, start } from "./drafts.ts";
import { editMessage, hurryMessage, withdrawMessage } from "./queue.ts";
import { hostDevHere, noteProbe, noteService, stopDev } from "./services.ts";
import { cancel, changeBudget, requeue, resume, send, stopTurn, Wake, wake } from "./steering.ts";

/** The commands that belong to no stage. */
const COMMON: Partial<Record<CommandName, Command<OwnerContext>>> = {
  edit: command(operations.edit.input, edit),
  start: command(operations.start.input, start),
  resume: command(operations.resume.input, resume),
  wake: command(Wake, wake),
  requeue: command(operations.start.input, requeue),
  send: command(operations.send.input, send),
  editMessage: command(operations.editMessage.input, editMessage),
  withdrawMessage: command(operations.withdrawMessage.input, withdrawMessage),
  hurryMessage: command(operations.hurryMessage.input, hurryMessage),
  stop: command(operations.stop.input, stopTurn),
  set: command(operations.set.input, setControls),
  carryOn: command(CarryOn, carryOn),
  budget: command(operations.budget.input, changeBudget),
  cancel: command(operations.cancel.input, cancel),
  approve: command(operations.approve.input, approve),
  answer: command(operations.answer.input, answer),
  reject: command(operations.reject.input, reject),
  startService: command(ServiceStart, noteService),
  noteProbe: command(Probe, noteProbe),
  notePlace: command(PlaceNews, ({ log }, { events }) => log(...events)),
  stopDev: command(operations.stopDev.input, stopDev),
  hostDev: hostDevHere,
  prune: command(Prune, removeLeftovers),
};

export async function applyCommand(context: OwnerContext, { name, input }: Letter): Promise<void> {
  const apply = Object.hasOwn(COMMON, name) ? COMMON[name as CommandName] : await stageCommand(name as CommandName);
  if (!apply)
    throw new VibeError("wrong_state", `This run's owner is an older Vibe, which has no "${name}". Restart it.`);
  await apply(context, input).catch((error: unknown) => {
    // What would pause a step is a reason to refuse a command.
    throw error instanceof Pause ? new VibeError("wrong_state", error.message, { remedy: error.remedy }) : error;
  });
}
