/** Gives an editor a clipboard event of our own, which leaves the real clipboard alone. Nothing if it was not taken. */
export function clipboardEvent(editor: HTMLElement, type: "copy" | "paste", text: string): string | undefined {
  const clipboardData = new DataTransfer();
  if (text) clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  const taken = !editor.dispatchEvent(event);
  // Older editors answer a copy by putting the selection in their hidden field.
  return taken
    ? clipboardData.getData("text/plain")
    : type === "copy"
      ? (editor as HTMLTextAreaElement).value
      : undefined;
}
