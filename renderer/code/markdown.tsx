import { memo, use, type ComponentProps, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { revealHidden } from "../../engine/contract/wording.ts";
import { CopyButton } from "../ui/copy.tsx";
import { isWebAddress, WebLink } from "../ui/web-link.tsx";
import { Tokens } from "./code.tsx";
import { ShowPlace } from "./file-viewer.tsx";
import { highlight } from "./highlight.ts";
import { keepNames } from "./keep-names.ts";
import { linkPlaces, placeIn } from "./places.ts";

const PLUGINS = [remarkGfm, keepNames, linkPlaces];

const components: Components = {
  a: Link,
  // Loading an image would tell its host what the agent put in the address.
  img: ({ src, alt }) => <Link href={src}>Image: {alt || src}</Link>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />,
  pre({ node }) {
    const [code] = node?.children ?? [];
    if (code?.type !== "element") return null;
    const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    const language = [code.properties.className].flat().join("").replace("language-", "");
    if (language === "reply") return <DraftedReply text={text.trim()} />;
    return <CodeBlock text={text.replace(/\n$/, "")} language={language} />;
  },
};

/** An agent's words. HTML in them stays text. */
export const Markdown = memo(({ text }: { text: string }): ReactNode => (
  <div className="markdown">
    <ReactMarkdown remarkPlugins={PLUGINS} components={components} urlTransform={keepAddress}>
      {text}
    </ReactMarkdown>
  </div>
));

/** `Link` makes a real link of a web address alone. */
function keepAddress(address: string): string {
  return address;
}

function Link({ href = "", children }: ComponentProps<"a">): ReactNode {
  const showPlace = use(ShowPlace);
  if (!isWebAddress(href)) {
    const place = placeIn(href);
    if (!place || !showPlace) return <span title={href}>{children}</span>;
    return (
      <button type="button" className="place" title={`Open ${place.path}`} onClick={() => showPlace(place)}>
        {children}
      </button>
    );
  }
  return <WebLink href={href}>{children}</WebLink>;
}

/** An agent fences what it would answer to a comment on its pull request. That is prose, and not code. */
function DraftedReply({ text }: { text: string }): ReactNode {
  return <blockquote className="drafted-reply verbatim">{revealHidden(text)}</blockquote>;
}

function CodeBlock({ text, language }: { text: string; language: string }): ReactNode {
  return (
    <div className="code-frame">
      <pre>
        {highlight(text.split("\n"), language).map((tokens, index) => (
          <div key={index} className="code-line">
            <Tokens tokens={tokens} />
          </div>
        ))}
      </pre>
      <CopyButton what="code" text={text} />
    </div>
  );
}
