import type { ReactElement } from "react";
import { Heading } from "../parts.tsx";

export function NotFound(): ReactElement {
  return <Heading title="Page not found" note="The pages are /, /resources, /assistant and /settings." />;
}
