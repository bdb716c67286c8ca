import type { ReactElement, ReactNode } from "react";

export function Switch({
  on,
  onChange,
  children,
}: {
  on: boolean;
  onChange(on: boolean): void;
  children: ReactNode;
}): ReactElement {
  return (
    <button type="button" role="switch" aria-checked={on} className="clx-switch" onClick={(): void => onChange(!on)}>
      <span className="clx-track" />
      {children}
    </button>
  );
}
