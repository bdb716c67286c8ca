import { type KeyboardEvent, type ReactElement, useEffect, useId, useRef, useState } from "react";
import type { CommandError } from "../runtime/errors.ts";
import { useKit } from "./context.ts";
import { Icon } from "./icon.tsx";
import { Modal } from "./modal.tsx";
import { faultsOf, type LineFault } from "./script-faults.ts";

export interface KnownScript {
  /** `demo-tour` is `/scripts/demo-tour.script`. */
  name: string;
  description?: string;
}

export interface ScriptsDialogProps {
  scripts?: (string | KnownScript)[];
  /** The Play button's `data-action`, or `false` for no button. Default `scripts-open`. */
  button?: string | false;
  className?: string;
}

/** How long the outcome stays beside the Play button. */
const OUTCOME_MS = 4000;

function Faults({ faults, onPick }: { faults: LineFault[]; onPick(line: number): void }): ReactElement {
  return (
    <div className="clx-faults" role="alert">
      {faults.map(({ file, line, text, message }) => (
        <div key={`${file}:${line}:${message}`}>
          {line && !file ? (
            <button type="button" onClick={(): void => onPick(line)}>
              Line {line}
            </button>
          ) : (
            <strong>{[file, line && `line ${line}`].filter(Boolean).join(", ")}</strong>
          )}{" "}
          {text && <code>{text}</code>}
          <p>{message}</p>
        </div>
      ))}
    </div>
  );
}

/** A Play button, and the dialog that it or ⌘⇧P (Ctrl+Shift+P) opens: the app's scripts, and a box to paste one in. */
export function ScriptsDialog({
  scripts = [],
  button = "scripts-open",
  className = "",
}: ScriptsDialogProps): ReactElement {
  const { bus, theme } = useKit();
  const [open, setOpen] = useState(false);
  const [pasted, setPasted] = useState("");
  const [faults, setFaults] = useState<LineFault[]>([]);
  const [running, setRunning] = useState<AbortController>();
  const [outcome, setOutcome] = useState("");
  const box = useRef<HTMLTextAreaElement>(null);
  const id = useId();
  useEffect(() => {
    const onKeyDown = (event: globalThis.KeyboardEvent): void => {
      if (!(event.metaKey || event.ctrlKey) || !event.shiftKey || event.altKey || event.key?.toLowerCase() !== "p")
        return;
      event.preventDefault();
      setOpen((was) => !was);
    };
    addEventListener("keydown", onKeyDown);
    return (): void => removeEventListener("keydown", onKeyDown);
  }, []);
  useEffect(() => {
    const timer = outcome ? setTimeout(setOutcome, OUTCOME_MS, "") : undefined;
    return (): void => clearTimeout(timer);
  }, [outcome]);

  const run = async (name?: string): Promise<void> => {
    if (running || (!name && !pasted.trim())) return;
    const stop = new AbortController();
    let script: { id?: string; text: string } = { text: pasted };
    setFaults([]);
    setOutcome("");
    setRunning(stop);
    try {
      if (name) script = await bus.loadScript(name);
      // A script that does not parse never starts, so its errors show with the dialog still up. The page must be free
      // before the first statement looks at it, which is sooner than React would render.
      const onEvent = (): void => box.current?.closest("dialog")?.close();
      const { results } = await bus.runScriptText(script.text, { file: script.id, signal: stop.signal, onEvent });
      setOutcome(`Ran ${results.length} statement${results.length === 1 ? "" : "s"}`);
    } catch (error) {
      const verbs = bus.offer().custom.map(({ verb }) => verb);
      if ((error as CommandError).code === "stopped") setOutcome("Stopped");
      else {
        setFaults(faultsOf(error, script.text, verbs, script.id));
        setOpen(true);
        // It may have been closed so lately that React has not heard.
        const dialog = box.current?.closest("dialog");
        if (dialog && !dialog.open) dialog.showModal();
      }
    }
    setRunning(undefined);
  };
  const pick = (line: number): void => {
    const lines = pasted.split("\n");
    const end = lines.slice(0, line).join("\n").length;
    box.current?.focus();
    box.current?.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
  };
  const onBoxKey = (event: KeyboardEvent): unknown =>
    event.key === "Enter" && (event.metaKey || event.ctrlKey) && run();

  return (
    <>
      {button && (
        <span className={`clx clx-play ${className}`} data-theme={theme}>
          <button
            type="button"
            className="clx-quiet"
            data-action={button}
            aria-label={running ? "Stop the script" : "Scripts"}
            title={running ? "Stop the script" : "Scripts (⌘⇧P or Ctrl+Shift+P)"}
            onClick={(): void => (running ? running.abort() : setOpen(true))}
          >
            <Icon name={running ? "stop" : "play"} />
          </button>
          <output data-action-ignore="">{outcome}</output>
        </span>
      )}
      {open && (
        <Modal
          className="clx-scripts"
          aria-labelledby={id}
          onClose={(event): void => setOpen(event.currentTarget.open)}
        >
          <h2 id={id}>Run a script</h2>
          {scripts.length > 0 && (
            <ul>
              {scripts.map((script) => {
                const { name, description } = typeof script === "string" ? ({ name: script } as KnownScript) : script;
                return (
                  <li key={name}>
                    <button type="button" data-action={`run-script-${name}`} onClick={(): unknown => run(name)}>
                      <Icon name="play" />
                      <code>{name}</code> <span>{description}</span>
                    </button>
                  </li>
                );
              })}
            </ul>
          )}
          {/* What is pasted runs as the person's own, so no model may write or start it. */}
          <div className="clx-stack" data-action-ignore="">
            <label className="clx-field">
              Paste a script
              <textarea
                ref={box}
                rows={5}
                wrap="off"
                spellCheck={false}
                autoCapitalize="off"
                placeholder={'click nav-resources\nfill appbar-search "acme"'}
                value={pasted}
                onChange={(event): void => setPasted(event.target.value)}
                onKeyDown={onBoxKey}
              />
            </label>
            {faults.length > 0 && <Faults faults={faults} onPick={pick} />}
            <div className="clx-row clx-end">
              <button type="button" className="clx-button" onClick={(): void => setOpen(false)}>
                Close
              </button>
              <button
                type="button"
                className="clx-button clx-primary"
                aria-disabled={!!running || !pasted.trim()}
                onClick={(): unknown => run()}
              >
                Run
              </button>
            </div>
          </div>
        </Modal>
      )}
    </>
  );
}
