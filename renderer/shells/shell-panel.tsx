import { ChevronDown, MessageSquareQuote, Plus, Search, SquareTerminal, TriangleAlert, X } from "lucide-react";
import { lazy, Suspense, useState, type ReactNode } from "react";
import { commandInBrief, count, revealHidden } from "../../engine/contract/wording.ts";
import { useAction } from "../connection/queries.ts";
import { DevButtons, DevMark } from "../preview/dev-server.tsx";
import { quoteToAgent } from "../run/quote-chips.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { Empty, Loading } from "../ui/states.tsx";
import { DEV_TAB, type Shells } from "./use-shells.ts";

const TerminalView = lazy(() => import("./terminal-view.tsx"));

interface PanelProps {
  shells: Shells;
  /** Whether it can fold down to its bar. Otherwise it has a screen or a tab to itself. */
  folds?: boolean;
}

/** A bar of tabs, and under it the terminal of one. */
export function ShellPanel({ shells, folds }: PanelProps): ReactNode {
  const { run, open, focusCount, problem, show, add } = shells;
  const shown = shells.shown ?? (folds ? undefined : (open.at(-1)?.id ?? (run?.dev ? DEV_TAB : undefined)));
  const [selection, setSelection] = useState("");
  const [isFinding, setFinding] = useState(false);
  const close = useAction(shells.close);
  const isDev = shown === DEV_TAB;
  const tab = (id: string): object => ({ "aria-pressed": id === shown, onClick: () => show(id) });

  function quote(): void {
    const text = selection.replace(/\s+$/, "");
    if (run)
      quoteToAgent(run, {
        source: isDev ? "the dev server" : "a shell",
        label: count(text.split("\n").length, "line"),
        text,
      });
  }

  return (
    <section className={(shown ?? problem ?? !folds) ? "shell-panel pane" : "shell-panel"} aria-label="Shells">
      <div className="shell-bar row">
        <div className="shell-tabs row">
          {run?.dev && (
            <button type="button" className="shell-tab row" title={run.dev.command} {...tab(DEV_TAB)}>
              <DevMark dev={run.dev} />
              <span className="clip">{revealHidden(commandInBrief(run.dev.command.split(" -")[0] ?? "", 24))}</span>
            </button>
          )}
          {open.map(({ id, name }, index) => (
            <span key={id} className="row closable">
              <button type="button" className="shell-tab row" {...tab(id)}>
                {index > 0 ? `${name} ${index + 1}` : name}
              </button>
              <IconButton icon={X} label={`Close shell ${index + 1}`} onClick={() => close.run(id)} />
            </span>
          ))}
          {open.length > 0 ? (
            <IconButton icon={Plus} label="New shell" busy={add.pending} onClick={() => add.run()} />
          ) : (
            (folds || isDev) && (
              <Button look="quiet" icon={SquareTerminal} command="shell" busy={add.pending} onClick={() => add.run()}>
                Open a shell
              </Button>
            )
          )}
        </div>
        {run && selection.trim() && (
          <Button look="quiet" icon={MessageSquareQuote} aria-label="Send selection to the agent" onClick={quote}>
            Send selection
          </Button>
        )}
        {run && isDev && <DevButtons run={run} />}
        {shown && <IconButton icon={Search} label="Find in the terminal" onClick={() => setFinding(!isFinding)} />}
        {folds && (shown ?? problem) && (
          <IconButton icon={ChevronDown} label="Hide the shell" onClick={() => show(undefined)} />
        )}
      </div>
      {problem ? (
        <Empty
          icon={TriangleAlert}
          title="Couldn't open a shell"
          action={!folds && <Button onClick={() => add.run()}>Try again</Button>}
        >
          {problem}
        </Empty>
      ) : shown ? (
        <ErrorBoundary key={shown} what="the terminal">
          <Suspense fallback={<Loading what="the terminal" />}>
            <TerminalView
              target={isDev && run ? { run: run.id } : { shell: shown }}
              focusCount={focusCount}
              isFinding={isFinding}
              onFinding={setFinding}
              onSelection={setSelection}
              onEnd={() => void shells.refresh()}
            />
          </Suspense>
        </ErrorBoundary>
      ) : (
        !folds && <NoShell shells={shells} />
      )}
    </section>
  );
}

function NoShell({ shells: { run, add } }: PanelProps): ReactNode {
  const action = (
    <Button look="primary" busy={add.pending} onClick={() => add.run()}>
      Open a shell
    </Button>
  );
  return (
    <Empty icon={SquareTerminal} title="No shell is open" action={action}>
      {run
        ? "It opens in this run's worktree, and ends with the run."
        : "It opens in your own checkout, and stays until you close it or quit Vibe."}
    </Empty>
  );
}
