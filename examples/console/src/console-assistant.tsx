import { Assistant, type AssistantProps, useSettings } from "clx-agent/react";
import type { ReactElement } from "react";
import { SUGGESTIONS } from "./scripted-model.ts";

export function ConsoleAssistant({ variant }: Pick<AssistantProps, "variant">): ReactElement {
  const { baseURL, model } = useSettings().settings;
  return (
    <Assistant
      variant={variant}
      subtitle={baseURL ? model || baseURL : "Scripted demo, not a model"}
      suggestions={SUGGESTIONS}
    />
  );
}
