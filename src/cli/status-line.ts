const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const TICK_MS = 100;
const SHOWN_AFTER_MS = 300;

/** A terminal's last line, which says what is being waited for and for how long. It uses no escape codes. */
export class StatusLine {
  readonly #stream: NodeJS.WriteStream;
  #text = "";
  #since = 0;
  #width = 0;
  /** A question is waiting for its answer on this line. */
  #midLine = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  set(text: string | undefined): void {
    if (!this.#stream.isTTY) return;
    if (text === undefined) {
      clearInterval(this.#timer);
      this.#timer = undefined;
      this.#draw("");
      return;
    }
    // A wide character would make the line wrap, and a wrapped line cannot be rubbed out.
    this.#text = text
      .slice(0, 300)
      .replace(/\s+/g, " ")
      .replace(/[^\0-\u10ff\u2000-\u22ff]/gu, "·");
    if (!this.#timer) this.#since = performance.now();
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS).unref();
  }

  /** This text is about to be written to the terminal. */
  makeWayFor(text: string): void {
    this.#draw("");
    this.#midLine = !text.endsWith("\n");
  }

  #tick(): void {
    const ms = performance.now() - this.#since;
    if (this.#midLine || ms < SHOWN_AFTER_MS) return;
    const line = `${FRAMES[Math.floor(ms / TICK_MS) % FRAMES.length]} ${(ms / 1000).toFixed(1)}s ${this.#text}`;
    this.#draw(line.slice(0, (this.#stream.columns || 80) - 1));
  }

  #draw(line: string): void {
    if (line || this.#width) this.#stream.write(`\r${line.padEnd(this.#width)}${line ? "" : "\r"}`);
    this.#width = line.length;
  }
}
