import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, LoaderCircle, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

/** It appears only after a moment, so that a quick answer causes no flash. */
export function Loading({ what }: { what: string }): ReactNode {
  return (
    <output className="empty loading dim">
      <Spinner />
      Loading {what}…
    </output>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon className="dim" />
      <strong>{title}</strong>
      <p className="dim verbatim">{children}</p>
      {action}
    </div>
  );
}

export function Failure({ what, message, retry }: { what: string; message: string; retry: () => void }): ReactNode {
  const action = (
    <button type="button" className="button" onClick={retry}>
      Try again
    </button>
  );
  return (
    <Empty icon={CircleAlert} title={`Couldn't show ${what}`} action={action}>
      {message}
    </Empty>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  what: string;
  children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, what, children }: LoadedProps<Data>): ReactNode {
  if (query.error) return <Failure what={what} message={query.error.message} retry={() => void query.refetch()} />;
  return query.data === undefined ? <Loading what={what} /> : children(query.data);
}

export function Notice({ children, action }: { children: ReactNode; action?: ReactNode }): ReactNode {
  return (
    <div className="notice row" role="alert">
      <TriangleAlert className="wait" />
      <p className="grow verbatim">{children}</p>
      {action}
    </div>
  );
}
