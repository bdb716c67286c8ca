import { createRoot, hydrateRoot } from "react-dom/client";
import { App } from "./app.jsx";

const container = document.getElementById("root");
if (container.firstChild) window.root = hydrateRoot(container, <App {...window.props} />);
else {
  window.root = createRoot(container);
  window.root.render(<App {...window.props} />);
}
