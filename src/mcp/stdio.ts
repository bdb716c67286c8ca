import type { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const TOO_LONG = /exceeded maximum size of (\d+) bytes/;

/** Serves stdio. After a message that is too long the SDK reads no more, and says nothing to the client. */
export function overStdio(newServer: () => McpServer): { failed: Promise<Error>; close(): Promise<void> } {
  let fail: (error: Error) => void;
  const failed = new Promise<Error>((resolve) => {
    fail = resolve;
  });
  const served = serveStdio(newServer, {
    onerror({ message }: Error): void {
      const limit = TOO_LONG.exec(message)?.[1];
      if (limit) fail(new Error(`the client sent a message of more than ${limit} bytes. Split the script`));
    },
  });
  return { failed, close: (): Promise<void> => served.close() };
}
