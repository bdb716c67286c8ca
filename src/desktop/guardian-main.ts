/** The guardian's process: see guardian.ts. Its input closes when the process that it guards ends. */
import { fstatSync, readSync } from "node:fs";
import { buffer } from "node:stream/consumers";

const RECORD = 3;
/** A window system that hangs may yet come back, with our keys still down. */
const GIVE_UP_MS = 60_000;

// A service manager signals every process of the service at once.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
await buffer(process.stdin);
setTimeout(() => process.exit(1), GIVE_UP_MS);

const bytes = Buffer.alloc(fstatSync(RECORD).size);
readSync(RECORD, bytes, 0, bytes.length, 0);
const [line] = bytes.toString().split("\n");
if (line) {
  const system = process.argv[2];
  const { undo } = await (system === "x11"
    ? import("./x11/leftovers.ts")
    : system === "wlroots"
      ? import("./wlroots/pointer.ts")
      : import("./native/native-system.ts"));
  await undo(JSON.parse(line), process.env);
}
process.exit(0);
