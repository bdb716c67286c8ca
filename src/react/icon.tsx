import type { ReactElement } from "react";

const PATHS = {
  spark: "M11 4l1.9 5.6 5.6 1.9-5.6 1.9L11 19l-1.9-5.6-5.6-1.9 5.6-1.9zM19 3v4M17 5h4",
  send: "M12 19V5M6 11l6-6 6 6",
  stop: "M7.5 7.5h9v9h-9z",
  close: "M6 6l12 12M18 6L6 18",
  clear: "M4 12a8 8 0 1 0 2.6-5.9L4 8.5M4 4v4.5h4.5",
  play: "M7.5 5v14l11.5-7z",
  chevron: "M8 10l4 4 4-4",
  warning: "M12 4L2.8 20h18.4zM12 10v4.5M12 17.3v.2",
  ok: "M5 12.5l4.5 4.5L19 7.5",
  running: "M12 4a8 8 0 1 1-8 8",
  skipped: "M7 12h10",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactElement {
  return (
    <svg className="clx-icon" data-icon={name} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
