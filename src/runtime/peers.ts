import { messageOf, SetupError } from "./errors.ts";

/** Loads an optional peer. If that fails, the error says what it is needed for and gives the line that installs it. */
export async function loadPeer<Module>(need: string, name: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    const missing = (error as { code?: string }).code === "ERR_MODULE_NOT_FOUND";
    const state = missing ? "is not installed" : `did not load (${messageOf(error).split("\n", 1)[0]})`;
    throw new SetupError(`${need} needs the package ${name}, which ${state}. Run: npm install ${name}`);
  }
}
