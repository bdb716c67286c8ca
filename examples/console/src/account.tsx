import { createContext, type ReactElement, type ReactNode, useContext, useEffect, useState } from "react";

export const KINDS = { Service: 48, Database: 120, Cache: 36, Bucket: 12 } as const;
export const REGIONS = ["Virginia", "Oregon", "Frankfurt", "Singapore"] as const;

export interface Resource {
  name: string;
  owner: string;
  kind: keyof typeof KINDS;
  region: string;
  status: "Running" | "Degraded" | "Stopped";
  /** Dollars a month. */
  cost: number;
}

/** Made-up data. It lives in memory, so a reload brings it back. */
const RESOURCES: Resource[] = [
  { name: "acme-api", owner: "Acme", kind: "Service", region: "Virginia", status: "Running", cost: 184 },
  { name: "acme-postgres", owner: "Acme", kind: "Database", region: "Virginia", status: "Running", cost: 412 },
  { name: "globex-search", owner: "Globex", kind: "Service", region: "Frankfurt", status: "Degraded", cost: 236 },
  { name: "acme-assets", owner: "Acme", kind: "Bucket", region: "Oregon", status: "Running", cost: 23 },
  { name: "globex-sessions", owner: "Globex", kind: "Cache", region: "Frankfurt", status: "Running", cost: 58 },
  { name: "initech-reports", owner: "Initech", kind: "Database", region: "Singapore", status: "Running", cost: 297 },
  { name: "legacy-cache", owner: "Initech", kind: "Cache", region: "Oregon", status: "Stopped", cost: 9 },
];

interface Account {
  resources: Resource[];
  setResources(resources: Resource[]): void;
  search: string;
  setSearch(search: string): void;
  toast(text: string): void;
}

const TOAST_MS = 3500;
const AccountContext = createContext<Account | undefined>(undefined);

export function useAccount(): Account {
  return useContext(AccountContext) as Account;
}

export function AccountProvider({ children }: { children: ReactNode }): ReactElement {
  const [resources, setResources] = useState(RESOURCES);
  const [search, setSearch] = useState("");
  const [notice, setNotice] = useState<{ text: string }>();
  useEffect(() => {
    const timer = notice && setTimeout(setNotice, TOAST_MS, undefined);
    return (): void => clearTimeout(timer);
  }, [notice]);
  const toast = (text: string): void => setNotice({ text });
  return (
    <AccountContext value={{ resources, setResources, search, setSearch, toast }}>
      {children}
      <output className="toast">{notice?.text}</output>
    </AccountContext>
  );
}
