import { useCommand } from "clx-agent/react";
import { Boxes, LayoutGrid, PanelLeft, Settings, Sparkles } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactElement, useState } from "react";
import { NavLink, Outlet, useLocation } from "react-router";
import { useAccount } from "./account.tsx";
import { AppBar } from "./app-bar.tsx";
import { ConsoleAssistant } from "./console-assistant.tsx";

const PLACES = [
  { id: "overview", label: "Overview", to: "/", Icon: LayoutGrid },
  { id: "resources", label: "Resources", to: "/resources", Icon: Boxes },
  { id: "assistant", label: "Assistant", to: "/assistant", Icon: Sparkles },
  { id: "settings", label: "Settings", to: "/settings", Icon: Settings },
];

function Navigation({ prefix, onGo }: { prefix: string; onGo?(): void }): ReactElement {
  return (
    <>
      <div className="brand">
        <img src="/logo.svg" alt="" />
        <span>Comfy Cloud</span>
      </div>
      <nav>
        {PLACES.map(({ id, label, to, Icon }) => (
          <NavLink key={id} to={to} aria-label={label} data-action={`${prefix}-${id}`} onClick={onGo}>
            <Icon />
            <span>{label}</span>
          </NavLink>
        ))}
      </nav>
      <p className="about">
        <strong>A demo of CLX</strong> The data is made up, and a reload brings it back.
      </p>
    </>
  );
}

export function Shell(): ReactElement {
  const [narrowed, setNarrowed] = useState(false);
  const [sheet, setSheet] = useState(false);
  const { toast } = useAccount();
  const { pathname } = useLocation();
  useCommand("notify", ({ target }) => toast(`${target}`), "show T as a toast");
  const toggle = (): void => (matchMedia("(max-width: 760px)").matches ? setSheet(true) : setNarrowed(!narrowed));
  return (
    <div className="shell" data-narrowed={narrowed || undefined}>
      <aside className="sidebar">
        <Navigation prefix="nav" />
      </aside>
      <Dialog.Root open={sheet} onOpenChange={setSheet}>
        <Dialog.Portal>
          <Dialog.Overlay className="overlay" />
          <Dialog.Content className="sidebar sheet" aria-describedby={undefined}>
            <Dialog.Title className="unseen">Menu</Dialog.Title>
            <Navigation prefix="nav-mobile" onGo={(): void => setSheet(false)} />
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <AppBar>
        <button
          type="button"
          className="icon"
          aria-label="Toggle the sidebar"
          data-action="sidebar-toggle"
          onClick={toggle}
        >
          <PanelLeft />
        </button>
      </AppBar>
      <main>
        <Outlet />
      </main>
      {pathname !== "/assistant" && <ConsoleAssistant />}
    </div>
  );
}
