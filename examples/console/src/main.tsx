import "@fontsource-variable/inter/index.css";
import "./shell.css";
import "./controls.css";
import "./pages.css";
import { CommandProvider } from "clx-agent/react";
import { type ReactElement, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Route, Routes, useNavigate } from "react-router";
import { AccountProvider } from "./account.tsx";
import { AssistantPage } from "./pages/assistant.tsx";
import { NotFound } from "./pages/not-found.tsx";
import { Overview } from "./pages/overview.tsx";
import { Resources } from "./pages/resources.tsx";
import { Settings } from "./pages/settings.tsx";
import { scriptedModel } from "./scripted-model.ts";
import { Shell } from "./shell.tsx";

function Console(): ReactElement {
  return (
    <CommandProvider
      navigate={useNavigate()}
      model={scriptedModel}
      preface="You are the assistant in Comfy Cloud, a console for cloud resources, and can operate it for the user."
    >
      <AccountProvider>
        <Routes>
          <Route element={<Shell />}>
            <Route index element={<Overview />} />
            <Route path="resources/:name?" element={<Resources />} />
            <Route path="assistant" element={<AssistantPage />} />
            <Route path="settings" element={<Settings />} />
            <Route path="*" element={<NotFound />} />
          </Route>
        </Routes>
      </AccountProvider>
    </CommandProvider>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <BrowserRouter>
      <Console />
    </BrowserRouter>
  </StrictMode>,
);
