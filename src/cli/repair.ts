import { createPatch, FILE_HEADERS_ONLY } from "diff";
import type { StreamModel } from "../agent/model.ts";
import { readText } from "../entries/node/files.ts";
import { prepareModel } from "../models/providers.ts";
import { applyEdits } from "../replay/edits.ts";
import { Repairer } from "../replay/repairer.ts";
import type { Bus } from "../runtime/bus.ts";
import type { BusEvent } from "../runtime/events.ts";
import type { Broken, Recovered } from "../runtime/run-options.ts";
import { tell } from "./output.ts";
import { Reporter } from "./reporter.ts";
import { store } from "./stored-files.ts";
import type { Trace } from "./trace/trace.ts";

export type LoadModel = () => Promise<StreamModel>;

/** A bad name or a missing key is said now. The provider itself loads only if a step fails. */
export function prepareRepairModel(spec: string, baseURL: string | undefined): LoadModel {
  globalThis.AI_SDK_LOG_WARNINGS = false;
  return prepareModel(spec, { baseURL });
}

/** The repairs of one `clx run`, as the terminal shows them. */
export class Repairs {
  readonly recover: (broken: Broken) => Promise<Recovered | undefined>;
  readonly #bus: Bus;
  readonly #repairer: Repairer;
  readonly #reporter = new Reporter({ results: tell });

  constructor(bus: Bus, loadModel: LoadModel, trace: Trace | undefined) {
    const traced = (): Promise<StreamModel> => loadModel().then((model) => trace?.watch(model) ?? model);
    this.#bus = bus;
    this.#repairer = new Repairer({ bus, loadModel: traced, say: tell });
    this.recover = this.#repairer.recover.bind(this.#repairer);
  }

  get busy(): boolean {
    return this.#repairer.busy;
  }

  /** What the model does goes to stderr, so that stdout has only the script's own results. */
  show(event: BusEvent): void {
    this.#reporter.take(event);
  }

  /** Shows the repairs as a diff. With `save`, they are written to the scripts, but only if the whole run has passed. */
  async conclude({ inline = "", save, passed }: { inline?: string; save?: boolean; passed: boolean }): Promise<void> {
    for (const [file, edits] of this.#repairer.edits) {
      const before = file === undefined ? inline : await readText(file);
      const after = applyEdits(before, edits);
      const options = { context: 0, headerOptions: FILE_HEADERS_ONLY };
      tell(this.#bus.redact(createPatch(file ?? "-e", before, after, undefined, undefined, options).trimEnd()));
      if (file === undefined) continue;
      if (!passed) tell(`${file} is unchanged, since the run failed`);
      else if (save) await store(file, after).then(() => tell(`saved ${file}`));
      else tell(`${file} is unchanged. To keep repairs, add --save`);
    }
  }
}
