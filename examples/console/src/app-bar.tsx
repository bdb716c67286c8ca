import { ScriptsDialog } from "clx-agent/react";
import { Bell, Bookmark, Search, Settings, SunMoon, UserRound } from "lucide-react";
import { DropdownMenu as Menu } from "radix-ui";
import { type ReactElement, type ReactNode, useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { useAccount } from "./account.tsx";

const SCRIPTS = [
  { name: "demo-tour", description: "A tour through the sidebar" },
  { name: "demo-mobile", description: "The tour, for a phone" },
  { name: "demo-test", description: "A test with two sub-scripts" },
  { name: "demo-connection", description: "Check a local model server" },
];

function switchTheme(): void {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

export function AppBar({ children }: { children: ReactNode }): ReactElement {
  const { resources, search, setSearch, toast } = useAccount();
  const { pathname } = useLocation();
  const navigate = useNavigate();
  const [saved, setSaved] = useState<string[]>([]);
  const unwell = resources.filter(({ status }) => status !== "Running");
  const onSearch = (text: string): void => {
    setSearch(text);
    if (text && !pathname.startsWith("/resources")) navigate("/resources");
  };
  const saveView = (): void => {
    setSaved([...new Set([...saved, pathname])]);
    toast("Saved this view to your account menu");
  };
  return (
    <header className="appbar">
      {children}
      <div className="search">
        <Search />
        <input
          type="search"
          aria-label="Search resources"
          placeholder="Search resources"
          data-action="appbar-search"
          value={search}
          onChange={(event): void => onSearch(event.target.value)}
        />
      </div>
      <ScriptsDialog scripts={SCRIPTS} button="appbar-scripts" />
      <button
        type="button"
        className="icon"
        aria-label="Save this view"
        title="Save this view"
        data-action="save-button"
        onClick={saveView}
      >
        <Bookmark fill={saved.includes(pathname) ? "currentColor" : "none"} />
      </button>
      <Menu.Root>
        <Menu.Trigger
          className="icon"
          aria-label="Notifications"
          data-action="appbar-notifications"
          data-unread={unwell.length || undefined}
        >
          <Bell />
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Content className="menu" align="end" sideOffset={8}>
            <Menu.Label>{unwell.length ? "Needs attention" : "All is well"}</Menu.Label>
            {unwell.map(({ name, status }) => (
              <Menu.Item
                key={name}
                data-action={`notification-${name}`}
                onSelect={(): unknown => navigate(`/resources/${name}`)}
              >
                {name} is {status.toLowerCase()}
              </Menu.Item>
            ))}
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      <Menu.Root>
        <Menu.Trigger className="icon avatar" aria-label="Account" data-action="appbar-avatar">
          <UserRound />
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Content className="menu" align="end" sideOffset={8}>
            <Menu.Label>Demo account</Menu.Label>
            <Menu.Item data-action="avatar-settings" onSelect={(): unknown => navigate("/settings")}>
              <Settings /> Settings
            </Menu.Item>
            <Menu.Item data-action="avatar-theme" onSelect={switchTheme}>
              <SunMoon /> Switch theme
            </Menu.Item>
            {saved.map((path) => (
              <Menu.Item key={path} onSelect={(): unknown => navigate(path)}>
                <Bookmark /> {path}
              </Menu.Item>
            ))}
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
    </header>
  );
}
