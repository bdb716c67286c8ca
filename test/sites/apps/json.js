import "jsoneditor/dist/jsoneditor.css";
import JSONEditor from "jsoneditor";

const app = document.getElementById("app");
app.style.height = "500px";
const editor = new JSONEditor(app, { modes: ["tree", "code"] }, { city: "Oslo", open: false, owner: { name: "Ada" } });

Object.defineProperty(window, "state", { get: () => editor.get() });
