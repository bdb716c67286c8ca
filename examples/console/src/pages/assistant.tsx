import type { ReactElement } from "react";
import { ConsoleAssistant } from "../console-assistant.tsx";
import { Heading, Pinned } from "../parts.tsx";

export function AssistantPage(): ReactElement {
  return (
    <>
      <Heading title="Assistant" note="The conversation follows you to every page." />
      <div className="columns chat">
        <ConsoleAssistant variant="inline" />
        <Pinned />
      </div>
    </>
  );
}
