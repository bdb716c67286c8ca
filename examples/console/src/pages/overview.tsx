import { useAssistant } from "clx-agent/react";
import { ArrowUpRight, Sparkles } from "lucide-react";
import type { ReactElement } from "react";
import { Link } from "react-router";
import { REGIONS, type Resource, useAccount } from "../account.tsx";
import { Pinned } from "../parts.tsx";
import { SUGGESTIONS } from "../scripted-model.ts";

const SAMPLE = [
  ["click", "resources-new"],
  ["fill", "new-name orders-db"],
  ["select", "new-region Frankfurt"],
  ["click", "new-create"],
  ["wf", '"Created orders-db"'],
];

function costOf(resources: Resource[]): number {
  return resources.reduce((sum, { cost }) => sum + cost, 0);
}

function Hero(): ReactElement {
  const { send } = useAssistant();
  return (
    <section className="hero">
      <div>
        <h1>Say it, and watch it happen.</h1>
        <p>
          This console’s assistant clicks and types while its reply is still streaming, checks every step, and asks
          before anything dangerous.
        </p>
        <div className="prompts" data-action-ignore="">
          {SUGGESTIONS.slice(0, 3).map((text) => (
            <button key={text} type="button" onClick={(): unknown => send(text)}>
              <Sparkles /> {text}
            </button>
          ))}
        </div>
      </div>
      <pre data-action-ignore="">
        <small>What the model writes</small>
        {SAMPLE.map(([verb, rest]) => (
          <span key={rest}>
            <b>{verb}</b> {rest}
          </span>
        ))}
      </pre>
    </section>
  );
}

export function Overview(): ReactElement {
  const { resources } = useAccount();
  const unwell = resources.filter(({ status }) => status !== "Running");
  const tiles = [
    { id: "resources", label: "Resources", value: resources.length, to: "/resources" },
    { id: "spend", label: "Monthly spend", value: `$${costOf(resources).toLocaleString("en")}`, to: "/resources" },
    { id: "attention", label: "Need attention", value: unwell.length, to: `/resources/${unwell[0]?.name ?? ""}` },
    { id: "regions", label: "Regions", value: new Set(resources.map(({ region }) => region)).size, to: "/resources" },
  ];
  const spend = REGIONS.map((region) => costOf(resources.filter((resource) => resource.region === region)));
  return (
    <>
      <Hero />
      <div className="tiles">
        {tiles.map(({ id, label, value, to }) => (
          <Link key={id} className="card" to={to} data-action={`home-tile-${id}`}>
            <span>{label}</span>
            <strong>{value}</strong>
            <ArrowUpRight />
          </Link>
        ))}
      </div>
      <div className="columns">
        <section className="card bars">
          <h2>Spend by region</h2>
          {REGIONS.map((region, index) => (
            <p key={region}>
              <span>{region}</span>
              <i style={{ width: `${((spend[index] ?? 0) / Math.max(1, ...spend)) * 100}%` }} />
              <b>${spend[index]}</b>
            </p>
          ))}
        </section>
        <Pinned />
      </div>
    </>
  );
}
