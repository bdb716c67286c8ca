import { editor } from "monaco-editor/editor/editor.api.js";

// The editor runs its worker's code on the page when the worker says nothing.
window.MonacoEnvironment = { getWorker: () => new Worker(URL.createObjectURL(new Blob([""]))) };
const app = document.getElementById("app");
app.innerHTML = `<div style="height: 200px"></div><div style="height: 100px"></div>`;
const source = editor.create(app.firstChild, { value: "old\ntext", ariaLabel: "Source" });
const output = editor.create(app.lastChild, { value: "fixed", ariaLabel: "Output", readOnly: true });

Object.defineProperty(window, "state", { get: () => ({ source: source.getValue(), output: output.getValue() }) });
