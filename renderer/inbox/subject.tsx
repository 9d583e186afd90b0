import { useQuery } from "@tanstack/react-query";
import { FileDiff, TriangleAlert } from "lucide-react";
import { useState, type ReactNode } from "react";
import { rivalsOf } from "../../engine/contract/race.ts";
import type { Approval, Run } from "../../engine/contract/run.ts";
import { readPlan } from "../../engine/contract/split-plan.ts";
import { gateWarnings } from "../../engine/contract/warnings.ts";
import { wholeText } from "../../engine/contract/whole-text.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { CodeBox } from "../code/code.tsx";
import { PatchBox } from "../code/diff-line.tsx";
import { Markdown } from "../code/markdown.tsx";
import { Verdict } from "../review/verdict.tsx";
import { ChangeSize, Warnings } from "../run/card.tsx";
import { CheckLine, EvidenceList } from "../run/evidence.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Loaded } from "../ui/states.tsx";
import type { Reached } from "./projects.ts";

interface SubjectProps {
  project: Reached;
  run: Run;
  approval: Approval;
}

/** What a yes would allow. Nothing of it is cut short. */
export function Subject(props: SubjectProps): ReactNode {
  const { run, approval } = props;
  if (approval.kind === "permission") return <Request {...props} />;
  if (approval.kind === "merge" || approval.kind === "trust") return <Change {...props} />;
  const written = approval.kind === "spec" || approval.kind === "plan" ? run.documents[approval.kind] : null;
  return (
    written && (
      <Whole {...props} text={written.text} file={written.text_file}>
        {(text) => (
          <section className="markdown-frame" aria-label={`The ${approval.kind} of ${run.id}`} tabIndex={0}>
            {run.settings.workflow === "split" ? <SplitPlan text={text} /> : <Markdown text={text} />}
          </section>
        )}
      </Whole>
    )
  );
}

function SplitPlan({ text }: { text: string }): ReactNode {
  const plan = readPlan(text);
  if (!("subtasks" in plan)) return <Markdown text={text} />;
  return (
    <ol className="stack">
      {plan.subtasks.map(({ id, title, prompt, after, agent }) => (
        <li key={id} className="verbatim">
          <strong>{revealHidden(title)}</strong>{" "}
          <small className="dim">
            {revealHidden([id, after.length > 0 && `after ${after.join(", ")}`, agent].filter(Boolean).join(" · "))}
          </small>
          <p className="dim">{revealHidden(prompt)}</p>
        </li>
      ))}
    </ol>
  );
}

function Request(props: SubjectProps): ReactNode {
  const {
    title,
    explanation,
    command,
    command_file,
    patch,
    patch_file,
    input,
    input_file,
    paths = [],
  } = props.approval;
  const json = JSON.stringify(input ?? {}, null, 2);
  return (
    <>
      {!command && <p className="reason dim verbatim">{revealHidden(title)}</p>}
      {explanation && <p className="reason dim verbatim">It says: {revealHidden(explanation)}</p>}
      {command && (
        <Whole {...props} text={command} file={command_file}>
          {(text) => <CodeBox label="Command" text={text} language="bash" />}
        </Whole>
      )}
      {patch && (
        <Whole {...props} text={patch} file={patch_file}>
          {(text) => <PatchBox patch={text} />}
        </Whole>
      )}
      {!command && !patch && (json !== "{}" || paths.length > 0) && (
        <Whole {...props} text={json === "{}" ? paths.join("\n") : json} file={input_file}>
          {(text) => <CodeBox label="Input" text={text} />}
        </Whole>
      )}
    </>
  );
}

function Change({ project, run, approval }: SubjectProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { data: race = [] } = useQuery({
    queryKey: ["inbox", "race", run.uuid],
    queryFn: () => project.call("compare", { task: run.task }),
    refetchInterval: ({ state }) => (state.data?.length ?? 0) > 1 && 1000,
  });
  const patch = useQuery({
    queryKey: ["inbox", "patch", run.uuid, approval.id],
    async queryFn() {
      const { base64 } = await project.call("patch", { run: run.id, since: "push" });
      return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
    },
    enabled: isOpen,
    staleTime: Infinity,
  });
  return (
    <>
      {approval.kind === "trust" ? (
        <p className="dim verbatim">{revealHidden(approval.title)}.</p>
      ) : (
        <ul className="results row wrap dim">
          {run.checks.map((check) => (
            <li key={check.call} className="row">
              <CheckLine check={check} base={run.base} />
            </li>
          ))}
          {run.checks.length === 0 && (
            <li className="row">
              <TriangleAlert className="wait" />
              No checks ran on this change.
            </li>
          )}
          {run.review && (
            <li className="row">
              <Verdict review={run.review} />
            </li>
          )}
        </ul>
      )}
      <EvidenceList run={run} />
      <Warnings label="Before you say yes" warnings={gateWarnings(approval, rivalsOf(run, race))} />
      <Disclosure
        icon={<FileDiff />}
        summary="The change"
        aside={<ChangeSize changes={approval.changes ?? run.changes} />}
        open={isOpen}
        onToggle={() => setOpen(!isOpen)}
      >
        <Loaded query={patch} what="the change">
          {(text) => <PatchBox patch={text} />}
        </Loaded>
      </Disclosure>
    </>
  );
}

interface WholeProps extends SubjectProps {
  text: string;
  file: string | undefined;
  children: (text: string) => ReactNode;
}

function Whole({ project, run, text, file, children }: WholeProps): ReactNode {
  const query = useQuery({
    queryKey: ["inbox", "text", run.uuid, file ?? text],
    queryFn: () => wholeText(project, run.id, text, file),
    initialData: file ? undefined : text,
    staleTime: Infinity,
  });
  return (
    <Loaded query={query} what="the whole text">
      {children}
    </Loaded>
  );
}
