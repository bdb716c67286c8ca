import { createRequire } from "node:module";

export const VERSION: string = createRequire(import.meta.url)("clx-agent/package.json").version;
