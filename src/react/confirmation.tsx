import { type MouseEvent, type ReactElement, useEffect, useId, useState } from "react";
import { onAbort } from "../runtime/clock.ts";
import type { ConfirmRequest } from "../runtime/policy.ts";
import { useKit } from "./context.ts";
import { Icon } from "./icon.tsx";
import { Modal } from "./modal.tsx";

interface Question extends ConfirmRequest {
  key: number;
  answer(agreed: boolean): void;
}

/** Asks the person before a `data-action-danger` element is operated. The provider mounts it. */
export function Confirmation(): ReactElement | null {
  const { bus } = useKit();
  const [questions, setQuestions] = useState<Question[]>([]);
  const id = useId();
  useEffect(() => {
    const open = new Set<Question>();
    let asked = 0;
    const ask = (request: ConfirmRequest): Promise<boolean> =>
      new Promise((resolve) => {
        const answer = (agreed: boolean): void => {
          open.delete(question);
          setQuestions([...open]);
          resolve(agreed);
        };
        const question = { ...request, key: asked++, answer };
        setQuestions([...open.add(question)]);
        onAbort(request.signal, () => open.has(question) && answer(false));
      });
    const unregister = bus.onConfirm(ask);
    return (): void => {
      unregister();
      for (const question of open) question.answer(false);
    };
  }, [bus]);

  const [question] = questions;
  if (!question) return null;
  const { key, name, role, group, source, answer } = question;
  // The bus cannot reach an ignored element, and no script can make a trusted event.
  const allow = (event: MouseEvent): unknown => event.nativeEvent.isTrusted && answer(true);
  return (
    <Modal
      key={key}
      className="clx-confirm"
      role="alertdialog"
      aria-labelledby={`${id}t`}
      aria-describedby={`${id}d`}
      data-action-ignore=""
      onClose={(): void => answer(false)}
    >
      <span className="clx-confirm-mark">
        <Icon name="warning" />
      </span>
      <h2 id={`${id}t`}>Allow “{name || role}”?</h2>
      <div id={`${id}d`}>
        <p>This app marks it as dangerous. It runs once, and only if you allow it.</p>
        {group && <p className="clx-confirm-group">{group}</p>}
        <pre>{source}</pre>
      </div>
      <div className="clx-row clx-end">
        <button type="button" className="clx-button" onClick={(): void => answer(false)}>
          Don’t allow
        </button>
        <button type="button" className="clx-button clx-danger" onClick={allow}>
          Allow once
        </button>
      </div>
    </Modal>
  );
}
