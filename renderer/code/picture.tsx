import { useMemo, useState, type ReactNode } from "react";
import type { FileContent } from "../../engine/contract/file-operations.ts";
import { describeContent } from "../../engine/contract/file-wording.ts";
import { imageTypeOf } from "../../engine/contract/image-types.ts";
import { formatBytes, revealHidden } from "../../engine/contract/wording.ts";

const SVG = "image/svg+xml";

export function isSvg(path: string): boolean {
  return imageTypeOf(path) === SVG;
}

/** An image file, or what it is if it can't be drawn. In an `<img>`, an SVG runs no script and loads nothing. */
export function Picture({ path, content, side }: { path: string; content: FileContent; side?: string }): ReactNode {
  const source = useMemo(() => sourceOf(path, content), [path, content]);
  const [drawn, setDrawn] = useState<{ source: string; size?: string }>();
  const outcome = drawn?.source === source ? drawn : undefined;
  const facts = [side, outcome?.size, "bytes" in content && formatBytes(content.bytes)];
  return (
    <figure className="picture">
      <div>
        {source && (!outcome || outcome.size) ? (
          <img
            src={source}
            alt={side ? `${side}: ${path}` : path}
            onLoad={({ currentTarget: image }) =>
              setDrawn({ source, size: `${image.naturalWidth} × ${image.naturalHeight}` })
            }
            onError={() => setDrawn({ source })}
          />
        ) : (
          <small className="dim verbatim">
            {source
              ? "This image is damaged, or of another type than its name says."
              : revealHidden(describeContent(content))}
          </small>
        )}
      </div>
      <figcaption className="dim clip">{facts.filter(Boolean).join(" · ")}</figcaption>
    </figure>
  );
}

/** Unlike a `blob:` address, a `data:` one never has the page's origin, even in a tab of its own. */
function sourceOf(path: string, content: FileContent): string | undefined {
  if (content.kind === "image") return `data:${content.mime};base64,${content.base64}`;
  return content.kind === "text" && isSvg(path) ? `data:${SVG},${encodeURIComponent(content.text)}` : undefined;
}
