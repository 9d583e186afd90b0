import { Remembered } from "../agents/remembered.ts";
import { setAlwaysAllowed } from "../store/allowed-commands.ts";
import { editConfig } from "../store/config.ts";
import { listRunners, runnerNames } from "../tasks/runners.ts";
import type { Handlers } from "./caller.ts";
import { examine } from "./doctor.ts";
import { propose } from "./init/propose.ts";
import { configurationOf, describeProject } from "./project-info.ts";
import { testRunners } from "./runner-tests.ts";
import { sessionsOf } from "./sessions.ts";

/** The project itself: its settings, and what can run in it. */
export const projectHandlers = {
  project: ({ project, catalog }) => describeProject(project, catalog),
  commands: ({ project, catalog }, { agent }) =>
    new Remembered(project.dataDir, catalog.find(agent).id).commandsIn(project.root),
  sessions: ({ project, catalog }, input) => sessionsOf(project, catalog, input),
  configuration: ({ project }) => configurationOf(project),
  async configure({ project, runs }, input) {
    await editConfig(project, input);
    for (const runner of runnerNames(project.dataDir)) runs.room.slotsFor(runner).admit();
    return configurationOf(project);
  },
  async disallow({ project }, { command, is_prefix }) {
    await setAlwaysAllowed(project, is_prefix ? "prefixes" : "commands", command, false);
    return configurationOf(project);
  },
  propose: ({ project }) => propose(project.git),
  runners: ({ project }) => listRunners(project.dataDir),
  testRunners: (caller, { runner }) => testRunners(caller, runner),
  doctor: (caller) => examine(caller),
} satisfies Partial<Handlers>;
