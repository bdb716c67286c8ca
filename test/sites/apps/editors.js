import "prosemirror-view/style/prosemirror.css";
import "prosemirror-menu/style/menu.css";
import { basicSetup, EditorView as CodeView } from "codemirror";
import { exampleSetup } from "prosemirror-example-setup";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";

const app = document.getElementById("app");
app.innerHTML = `<div><p>Query</p><div id="code"></div></div><div><p>Article</p><div id="prose"></div></div>`;
const code = new CodeView({
  doc: "old",
  extensions: [basicSetup, CodeView.theme({ "&": { height: "200px" } })],
  parent: app.querySelector("#code"),
});
const doc = schema.node("doc", null, schema.node("paragraph", null, schema.text("Draft")));
const prose = new EditorView(app.querySelector("#prose"), {
  state: EditorState.create({ doc, plugins: exampleSetup({ schema }) }),
});

Object.defineProperty(window, "state", {
  get: () => ({ code: code.state.doc.toString(), prose: prose.state.doc.toString() }),
});
