export const STYLE: string = `
:root { color-scheme: light dark; --ink: light-dark(#1c2128, #e6edf3); --dim: light-dark(#59636e, #9198a1);
  --line: light-dark(#d8dee4, #30363d); --tint: light-dark(#f6f8fa, #161b22); --model: light-dark(#8250df, #b392f0);
  --ok: light-dark(#1a7f37, #3fb950); --bad: light-dark(#cf222e, #ff7b72); }
* { box-sizing: border-box; }
body { font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: light-dark(#fff, #0d1117);
  max-width: 1100px; margin: 0 auto; padding: 20px 20px 60px; }
h1 { font-size: 20px; margin: 0; overflow-wrap: anywhere; }
p { margin: 4px 0; }
code, pre, time { font: 13px/1.45 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
pre { margin: 4px 0; padding: 8px 10px; background: var(--tint); border-radius: 6px; max-height: 24em; overflow: auto; }
summary { cursor: pointer; color: var(--dim); }
time, .dim { color: var(--dim); }
.ok { color: var(--ok); } .bad { color: var(--bad); } .model { color: var(--model); }
nav { position: sticky; top: 0; z-index: 1; background: inherit; padding: 12px 0 6px; border-bottom: 1px solid var(--line); }
.lane { display: grid; grid-template-columns: 90px 1fr; align-items: center; color: var(--dim); }
svg { width: 100%; height: 26px; overflow: visible; }
svg rect { fill: currentColor; stroke: currentColor; stroke-width: 1; }
svg .waiting { opacity: .15; } svg a:hover { opacity: .6; }
svg line { stroke: currentColor; } svg text { fill: var(--dim); font-size: 11px; }
ol { list-style: none; margin: 0; padding: 0; }
li { display: grid; grid-template-columns: 90px minmax(0, 1fr) auto; gap: 0 0; padding: 8px 0;
  border-bottom: 1px solid var(--line); scroll-margin-top: 140px; }
li:target { background: var(--tint); }
img { display: block; width: 240px; margin-left: 12px; border: 1px solid var(--line); border-radius: 4px; cursor: zoom-in; }
img:focus { position: fixed; inset: 0; margin: auto; width: auto; max-width: 96vw; max-height: 96vh; z-index: 2;
  box-shadow: 0 0 0 100vmax #000a; cursor: default; }
@media (max-width: 600px) { img { width: 96px; } li, .lane { grid-template-columns: 76px minmax(0, 1fr) auto; } }
`;
