import { type DialogHTMLAttributes, type ReactElement, useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import { useKit } from "./context.ts";

/** An app's own menu or dialog closes when it hears these outside itself, and would take the target with it. */
const KEPT_IN = ["pointerdown", "mousedown", "touchstart", "focusin", "focusout"];

/** A native modal dialog, open for as long as it is mounted. The browser traps the focus, and gives it back. */
export function Modal({ className, ...props }: DialogHTMLAttributes<HTMLDialogElement>): ReactElement {
  const ref = useRef<HTMLDialogElement>(null);
  const { theme } = useKit();
  useEffect(() => {
    const dialog = ref.current as HTMLDialogElement;
    const opener = document.activeElement as HTMLElement | null;
    const keep = (event: Event): void => event.stopPropagation();
    for (const type of KEPT_IN) dialog.addEventListener(type, keep);
    if (!dialog.open) dialog.showModal();
    return (): void => {
      for (const type of KEPT_IN) dialog.removeEventListener(type, keep);
      if (!dialog.isConnected) opener?.focus({ preventScroll: true });
    };
  }, []);
  // An app's own dialog hides all that was in the page from screen readers, so this is added beside that.
  return createPortal(
    <dialog ref={ref} className={`clx clx-dialog ${className}`} data-theme={theme} {...props} />,
    document.body,
  );
}
