/** A reply's text as it arrives, for the bus to read whenever that reply's turn comes. */
export class WrittenReply implements AsyncIterable<string> {
  text: string = "";
  #ending: { cut?: string } | undefined;
  #wake: (() => void) | undefined;

  get open(): boolean {
    return !this.#ending;
  }

  push(text: string): void {
    this.text += text;
    this.#wake?.();
  }

  /** With a reason, the stream throws, so that its unfinished statement is dropped. */
  end(cut?: string): void {
    this.#ending ??= { cut };
    this.#wake?.();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    for (let read = 0; read < this.text.length || this.open; ) {
      const piece = this.text.slice(read);
      read += piece.length;
      if (piece) yield piece;
      else
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
    }
    if (this.#ending?.cut) throw new Error(this.#ending.cut);
  }
}
