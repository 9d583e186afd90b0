import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { ChangedFile } from "../../engine/contract/operations.ts";
import { count, revealHidden } from "../../engine/contract/wording.ts";
import { Counts } from "../ui/marks.tsx";
import { marksOf } from "./file-marks.ts";

interface FileHeadingProps {
  file: ChangedFile;
  isOpen: boolean;
  isViewed: boolean;
  findings: number;
  comments: number;
  onToggle: () => void;
  onViewed: () => void;
  actions: ReactNode;
}

export function FileHeading({
  file,
  isOpen,
  isViewed,
  findings,
  comments,
  onToggle,
  onViewed,
  actions,
}: FileHeadingProps): ReactNode {
  const name = revealHidden(file.old_path ? `${file.old_path} → ${file.path}` : file.path);
  return (
    <div className="file-heading row">
      <button type="button" className="row grow" aria-expanded={isOpen} title={name} onClick={onToggle}>
        {isOpen ? <ChevronDown className="dim" /> : <ChevronRight className="dim" />}
        <code className={isViewed ? "clip dim" : "clip"}>
          <bdi dir="ltr">{name}</bdi>
        </code>
        {marksOf(file).map((mark) => (
          <span key={mark} className="badge dim">
            {mark}
          </span>
        ))}
        {comments > 0 && !isOpen && <span className="badge accent">{count(comments, "comment")}</span>}
        {findings > 0 && <span className="badge wait">{count(findings, "finding")}</span>}
      </button>
      <Counts {...file} />
      {actions}
      <label className="row dim fixed">
        <input type="checkbox" checked={isViewed} aria-label={`Viewed ${file.path}`} onChange={onViewed} />
        <span className="roomy-only">Viewed</span>
      </label>
    </div>
  );
}
