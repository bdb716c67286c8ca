import { type Command, nestedCommands } from "../language/commands.ts";
import type { Fault } from "../language/errors.ts";
import { MAX_INCLUDE_DEPTH } from "../language/limits.ts";
import { faultAt, parseScript, type Script } from "../language/script.ts";
import { fillTemplate } from "../language/strings.ts";
import { messageOf } from "./errors.ts";

/**
 * Reads the script that `run NAME` means, inside the script `from`. `id` is the same however a script was named.
 * With `confined`, the run began outside any script file, so a model may have chosen the name.
 */
export type ScriptLoader = (
  name: string,
  from: string | undefined,
  confined?: boolean,
) => Promise<{ id: string; text: string }>;

export interface Included extends Script {
  id: string;
}

function runsIn(commands: Command[]): Extract<Command, { type: "run" }>[] {
  return commands.flatMap((command) => (command.type === "run" ? [command] : runsIn(nestedCommands(command))));
}

/** The scripts that one run includes. Each is read once, so that what runs is what was checked. */
export class Includes {
  readonly #loaded = new Map<string, Included>();
  readonly #checked = new Set<string>();
  readonly #loader: ScriptLoader | undefined;
  readonly #verbs: string[];
  #confined = false;

  constructor(loader: ScriptLoader | undefined, verbs: string[] = []) {
    this.#loader = loader;
    this.#verbs = verbs;
  }

  /** `chain` holds the ids of the scripts that led here, the outermost first. Throws on a cycle. */
  async load(name: string, chain: string[]): Promise<Included> {
    if (!this.#loader) throw new Error("no scripts can be loaded here");
    this.#confined ||= !chain.length;
    const key = `${chain.at(-1)}\n${name}`;
    let script = this.#loaded.get(key);
    if (!script) {
      const { id, text } = await this.#loader(name, chain.at(-1), this.#confined);
      script = { id, ...parseScript(text, { verbs: this.#verbs }) };
      this.#loaded.set(key, script);
    }
    if (chain.includes(script.id))
      throw new Error(`the scripts run each other in a cycle: ${[...chain, script.id].join(" → ")}`);
    if (chain.length >= MAX_INCLUDE_DEPTH)
      throw new Error(`scripts run each other more than ${MAX_INCLUDE_DEPTH} deep`);
    return script;
  }

  /** The faults of a script and of all that it includes. One named by a variable is checked when it runs. */
  async check(script: Pick<Script, "commands" | "errors">, chain: string[]): Promise<Fault[]> {
    const file = chain.at(-1);
    const faults: Fault[] = script.errors.map((fault) => ({ file, ...fault }));
    for (const command of runsIn(script.commands)) {
      let variable = false;
      const name = fillTemplate(command.script, () => {
        variable = true;
        return "";
      });
      if (variable) continue;
      try {
        const included = await this.load(name, chain);
        if (this.#checked.has(included.id)) continue;
        faults.push(...(await this.check(included, [...chain, included.id])));
        this.#checked.add(included.id);
      } catch (error) {
        faults.push({ file, ...faultAt(command, messageOf(error), "Correct or remove this run") });
      }
    }
    return faults;
  }
}
