import type { ReactNode } from "react";
import { describeWriter, type Origin } from "../../engine/contract/history.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { firstLine, listNames, revealHidden, shortCommit, sourceName } from "../../engine/contract/wording.ts";
import { useAgentNames } from "../connection/queries.ts";
import { CheckLine, EvidenceList } from "../run/evidence.tsx";
import { hrefOf } from "../state/route.ts";

export function OriginView({ origin }: { origin: Origin }): ReactNode {
  const { path, line, text, commit, run } = origin;
  return (
    <section aria-label="Origin">
      <ul className="origin panels">
        <li>
          <small className="dim verbatim">{revealHidden(`${path}:${line}`)}</small>
          <pre className="verbatim">{revealHidden(firstLine(text, 500))}</pre>
        </li>
        <li className="stack">
          <div className="row wrap">
            <h2 className="subject verbatim">{verdictOf(origin)}</h2>
            {run && (
              <a className="button" href={hrefOf({ screen: "run", run: run.id })}>
                Open run {run.id}
              </a>
            )}
          </div>
          {commit && (
            <dl>
              {run && !origin.undo && <RunFacts origin={origin} run={run} />}
              <Fact name="Commit">
                <code>{shortCommit(commit.id)}</code> {commit.subject}
              </Fact>
              <Fact name="Author">
                {commit.author}, {localTime(commit.at)}
              </Fact>
              {(commit.path !== path || commit.line !== line) && (
                <Fact name="Written at">
                  <code>{revealHidden(`${commit.path}:${commit.line}`)}</code>
                </Fact>
              )}
            </dl>
          )}
        </li>
      </ul>
    </section>
  );
}

function verdictOf({ commit, uuid, undo, run }: Origin): string {
  if (!commit) return "This line isn't committed.";
  if (!uuid) return "No run wrote this line.";
  if (!run) return `It is from the run ${uuid}, whose log isn't in this clone.`;
  return undo ? `It came back when run ${run.id} was undone: ${run.title}` : `Run ${run.id} wrote this line.`;
}

function RunFacts({ origin, run }: { origin: Origin; run: Run }): ReactNode {
  const { prompts, rewound, approval, waiver, subtask } = origin;
  const nameOf = useAgentNames();
  return (
    <>
      {prompts.map((prompt, index) => (
        <Fact key={index} name={index === 0 ? "Task" : rewound.includes(index) ? "Rewound" : "Then"}>
          <p className={rewound.includes(index) ? "prompt dim" : "prompt"} tabIndex={0}>
            {prompt.trim()}
          </p>
        </Fact>
      ))}
      {subtask && (
        <Fact name="Subtask">
          <a className="link" href={hrefOf({ screen: "run", run: subtask.id })}>
            {subtask.id}: {revealHidden(subtask.title)}
          </a>
        </Fact>
      )}
      <Fact name="Agent">{describeWriter(origin, run, nameOf)}</Fact>
      <Fact name="Checks">
        {run.checks.length === 0 && "None"}
        {run.checks.map((check) => (
          <span key={check.call} className="row">
            <CheckLine check={check} base={run.base} />
          </span>
        ))}
        <EvidenceList run={run} />
      </Fact>
      {waiver && (
        <Fact name="Despite">
          {revealHidden(listNames(waiver.commands))}, waived from the {sourceName(waiver.by)}, {localTime(waiver.at)}
        </Fact>
      )}
      {run.review && (
        <Fact name="Review">
          {nameOf(run.review.agent)} {run.review.approved ? "approved" : "asked for changes"}
        </Fact>
      )}
      <Fact name="Approved">
        {approval
          ? `From the ${sourceName(approval.by)}, ${localTime(approval.at)}`
          : "By nobody: the run had no merge gate"}
        {approval?.comment && `\n${approval.comment}`}
      </Fact>
      <Fact name="Outcome">{describeStatus(run)}</Fact>
    </>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="dim">{name}</dt>
      <dd className="verbatim">{children}</dd>
    </>
  );
}

function localTime(at: string): string {
  return new Date(at).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
}
