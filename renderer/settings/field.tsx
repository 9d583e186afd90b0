import type { ReactNode } from "react";

export function Field({ title, about, children }: { title: string; about: string; children: ReactNode }): ReactNode {
  return (
    <div className="setting">
      <div>
        <h2>{title}</h2>
        <small className="dim">{about}</small>
      </div>
      {children}
    </div>
  );
}
