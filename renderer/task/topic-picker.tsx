import { useQuery } from "@tanstack/react-query";
import { CircleDot, GitPullRequest } from "lucide-react";
import type { ReactNode } from "react";
import type { Topic } from "../../engine/contract/forge.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { kindsNamedBy, topicName } from "../forge/topics.ts";
import { Picker, type Pick } from "../ui/picker.tsx";
import { Ago } from "../ui/time.tsx";

export const TOPIC_ICONS: Record<Topic["kind"], ReactNode> = {
  issue: <CircleDot className="dim" aria-label="Issue" />,
  pull_request: <GitPullRequest className="dim" aria-label="Pull request" />,
};

interface TopicPickerProps {
  repository: string;
  /** @param named Its address, or its number. */
  onPick: (kind: Topic["kind"], named: string, title?: string) => void;
  onClose: () => void;
}

/** The forge is asked each time that this opens, and at no other time. */
export function TopicPicker({ repository, onPick, onClose }: TopicPickerProps): ReactNode {
  const { data: topics, error } = useQuery({
    queryKey: ["topics"],
    queryFn: () => seam.call("topics", {}),
    staleTime: Infinity,
    gcTime: 0,
  });
  const picks = (topics ?? []).map(({ kind, number, title, author, url, updated_at }): Pick => ({
    id: url,
    label: `#${number} ${revealHidden(title)}`,
    words: `${number} ${topicName(kind, url)} ${title} ${author}`,
    icon: TOPIC_ICONS[kind],
    detail: (
      <small className="dim fixed">
        {revealHidden(author)} · <Ago at={updated_at} />
      </small>
    ),
    run: () => onPick(kind, url, title),
  }));

  function picksNamedBy(typed: string): Pick[] {
    if (topics?.some(({ number }) => typed.replace("#", "") === String(number))) return [];
    return kindsNamedBy(typed).map((kind) => ({
      id: kind,
      label: topicName(kind, typed),
      icon: TOPIC_ICONS[kind],
      run: () => onPick(kind, typed),
    }));
  }

  function whenEmpty(): string | undefined {
    if (error) return `${revealHidden(error.message)} You can still type a number or an address.`;
    if (!topics) return `Asking for the issues and pull requests of ${repository}…`;
    return topics.length === 0 ? `${repository} has no open issue or pull request.` : undefined;
  }
  return (
    <Picker
      title="Issues and pull requests"
      placeholder="Find an issue or a pull request, or give its number or address"
      picks={picks}
      picksNamedBy={picksNamedBy}
      empty={whenEmpty()}
      onClose={onClose}
    />
  );
}
