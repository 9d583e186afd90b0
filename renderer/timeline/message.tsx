import { useQuery } from "@tanstack/react-query";
import { ImageOff } from "lucide-react";
import type { ReactNode } from "react";
import type { MessageRow } from "../../engine/contract/timeline/rows.ts";
import type { StoredImage } from "../../engine/contract/values.ts";
import { startOf } from "../../engine/contract/wording.ts";
import { readImage } from "../connection/attachments.ts";
import { QuoteChips } from "../run/quote-chips.tsx";
import { splitQuotes } from "../run/quotes.ts";
import { Button } from "../ui/button.tsx";
import { Thumbnail } from "../ui/thumbnail.tsx";
import { WholeText } from "./call-details.tsx";

const SHOWN_CHARS = 2000;

interface MessageProps {
  run: string;
  message: MessageRow;
  open: boolean;
  onToggle: () => void;
}

/** What the user told the agent, as they typed it. */
export function Message({
  run,
  message: { caption, text: whole, text_file, images = [] },
  open,
  onToggle,
}: MessageProps): ReactNode {
  const { words: text, quotes } = splitQuotes(whole);
  const isLong = text.length > SHOWN_CHARS || text_file !== undefined;
  return (
    <div className="message stack">
      {caption && <small className="dim">{caption}</small>}
      {open ? (
        <WholeText run={run} label="Message" text={whole} file={text_file} />
      ) : (
        text.trim() && <p className="words verbatim">{isLong ? `${startOf(text, SHOWN_CHARS)}…` : text.trim()}</p>
      )}
      {isLong && (
        <Button look="quiet" aria-expanded={open} onClick={onToggle}>
          {open ? "Show less" : "Show all"}
        </Button>
      )}
      {!open && <QuoteChips quotes={quotes} />}
      {images.length > 0 && <Images run={run} images={images} />}
    </div>
  );
}

export function Images({ run, images }: { run: string; images: StoredImage[] }): ReactNode {
  return (
    <div className="row wrap">
      {images.map((image, index) => (
        <StoredThumbnail key={index} run={run} image={image} label={`Image ${index + 1}`} />
      ))}
    </div>
  );
}

function StoredThumbnail({ run, image, label }: { run: string; image: StoredImage; label: string }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["image", image.file],
    queryFn: () => readImage(run, image),
    staleTime: Infinity,
  });
  if (data) return <Thumbnail image={data} label={label} />;
  return (
    <span className="thumbnail dim" title={error?.message}>
      {error && <ImageOff aria-label={error.message} />}
    </span>
  );
}
