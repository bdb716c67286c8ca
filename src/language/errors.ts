export interface Position {
  line: number;
  column: number;
}

/** Why a statement did not parse. */
export interface Fault extends Position {
  cause: string;
  fix: string;
  /** The included script that it is in. */
  file?: string;
}

export function describeFault({ file, line, column, cause, fix }: Fault): string {
  return `${file ? `${file}:` : ""}${line}:${column}: ${cause}. ${fix}`;
}

/** A script or a JSON command is not valid, so none of it ran. */
export class ScriptError extends Error {
  override name: string = "ScriptError";
  readonly errors: Fault[];

  constructor(errors: Fault[]) {
    super(errors.map(describeFault).join("\n"));
    this.errors = errors;
  }
}
