import {
  Assistant,
  AssistantSettings,
  CommandProvider,
  ScriptsDialog,
  useAssistant,
  useCommand,
} from "clx-agent/react";
import { StrictMode, useState } from "react";

function Counter() {
  const [count, setCount] = useState(0);
  useCommand("bump", () => setCount(count + 1), "add one to the count");
  globalThis.assistant = useAssistant();
  return (
    <main>
      <button type="button" data-action="add-one" onClick={() => setCount(count + 1)}>
        Add
      </button>
      <p id="count">Count {count}</p>
      <input type="password" aria-label="Password" />
    </main>
  );
}

/** The provider's key changes with `setUser`, and with each navigation if `remounts` is set. */
export function App({ remounts, everything, ...props }) {
  const [key, setKey] = useState("first");
  globalThis.setUser = setKey;
  const navigate = (path) => {
    history.pushState(null, "", path);
    setKey(path);
  };
  return (
    <StrictMode>
      <CommandProvider key={key} navigate={remounts && navigate} {...props}>
        <Counter />
        <Assistant />
        {everything && <ScriptsDialog />}
        {everything && <AssistantSettings />}
      </CommandProvider>
    </StrictMode>
  );
}
