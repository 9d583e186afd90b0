import { ArrowLeft, Code, File, Image, SquareArrowOutUpRight } from "lucide-react";
import { useState, type ReactNode, type Ref } from "react";
import type { FileContent } from "../../engine/contract/file-operations.ts";
import { describeContent } from "../../engine/contract/file-wording.ts";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { FileText } from "../code/file-text.tsx";
import { isSvg, Picture } from "../code/picture.tsx";
import { useOperation } from "../connection/queries.ts";
import { IconButton } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useEditor } from "./use-editor.ts";

export interface OpenFile {
  path: string;
  line?: number;
  /** Tells each opening from the last, so that it begins at its line. */
  at: number;
}

interface FilePaneProps {
  run: Run;
  file: OpenFile;
  onClose: () => void;
  ref: Ref<HTMLDivElement>;
}

export function FilePane({ run, file: { path, line, at }, onClose, ref }: FilePaneProps): ReactNode {
  const query = useOperation("content", { run: run.id, path, ignored: true });
  const openInEditor = useEditor(run, path);
  const [showsSource, setShowsSource] = useState(line !== undefined);
  const isFile = query.data !== undefined && "bytes" in query.data;

  function draw(content: FileContent): ReactNode {
    if (content.kind === "image" || (content.kind === "text" && isSvg(path) && !showsSource))
      return <Picture path={path} content={content} />;
    if (content.kind === "text" && content.text !== "")
      return <FileText path={path} text={content.text} line={line} memory={`file ${at}`} openInEditor={openInEditor} />;
    return (
      <Empty icon={File} title={content.kind === "link" ? "Links aren't followed" : "Nothing to show"}>
        {revealHidden(describeContent(content))}
      </Empty>
    );
  }
  return (
    // Escape only does what the first button does.
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions
    <div ref={ref} className="file-pane pane" tabIndex={-1} onKeyDown={({ key }) => key === "Escape" && onClose()}>
      <div className="toolbar row">
        <IconButton icon={ArrowLeft} label="Back to the files" onClick={onClose} />
        <code className="clip" title={revealHidden(path)}>
          <bdi dir="ltr">{revealHidden(path)}</bdi>
        </code>
        <span className="grow" />
        {isSvg(path) && query.data?.kind === "text" && (
          <IconButton
            icon={showsSource ? Image : Code}
            label={showsSource ? "Show the image" : "Show the source"}
            onClick={() => setShowsSource(!showsSource)}
          />
        )}
        <CopyButton what="its path" text={path} />
        {openInEditor && isFile && (
          <IconButton
            icon={SquareArrowOutUpRight}
            label={`Open ${path} in editor`}
            onClick={() => openInEditor(line)}
          />
        )}
      </div>
      <Loaded query={query} what="the file">
        {draw}
      </Loaded>
    </div>
  );
}
