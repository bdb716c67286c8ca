/** The thread in which OCR and detection run. */
import { getPriority, setPriority } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import type { Frame } from "../../runtime/drawing.ts";
import { messageOf } from "../../runtime/errors.ts";
import { takingTurns } from "../../runtime/in-turn.ts";
import { Detector } from "./detector.ts";
import { TextModels } from "./text-models.ts";
import { TextReader } from "./text-reader.ts";

export type Job = { kind: "read" | "detect"; frame: Frame } | { kind: "classes" };
export type Reply = { id: number; value?: unknown; error?: string };

// On Linux each thread has its own priority, and this one must not keep what was raised for the executor.
if (process.platform === "linux" && getPriority() < 0) setPriority(0);

const { yolo } = workerData as { yolo: string };
const inTurn = takingTurns();
let reader: TextReader | undefined;
let detector: Detector | undefined;

async function work(job: Job): Promise<unknown> {
  if (job.kind === "read") {
    reader ??= new TextReader(await TextModels.open());
    return reader.read(job.frame);
  }
  try {
    detector ??= await Detector.open(yolo);
    return job.kind === "classes" ? detector.classes : await detector.detect(job.frame);
  } catch (error) {
    throw new Error(`the detector ${yolo} cannot be used: ${messageOf(error)}`);
  }
}

parentPort?.on("message", ({ id, job }: { id: number; job: Job }) =>
  inTurn(() => work(job)).then(
    (value) => parentPort?.postMessage({ id, value } satisfies Reply),
    (error) => parentPort?.postMessage({ id, error: messageOf(error) } satisfies Reply),
  ),
);
