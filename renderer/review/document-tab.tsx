import type { ReactNode } from "react";
import type { Document } from "../../engine/contract/run.ts";
import { Markdown } from "../code/markdown.tsx";
import { useWholeText } from "../connection/attachments.ts";
import { Loaded, Notice } from "../ui/states.tsx";

export function DocumentTab({ run, document }: { run: string; document: Document }): ReactNode {
  return (
    <Loaded query={useWholeText(run, document.text, document.text_file)} what="the document">
      {(text) => (
        <article className="document stack" tabIndex={0}>
          {document.status === "outdated" && (
            <Notice>This is the last version. The agent has been asked for a new one.</Notice>
          )}
          <Markdown text={text} />
        </article>
      )}
    </Loaded>
  );
}
