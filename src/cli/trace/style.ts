export const STYLE: string = `
:root { color-scheme: light dark; --ink: light-dark(#1c2128, #e6edf3); --dim: light-dark(#59636e, #9198a1);
  --line: light-dark(#dde2e8, #30363d); --ground: light-dark(#f4f6f9, #0d1117); --card: light-dark(#fff, #161b22);
  --model: light-dark(#7c4ddb, #b392f0); --ok: light-dark(#1a7f45, #3fb950); --bad: light-dark(#cf222e, #ff7b72); }
* { box-sizing: border-box; }
body { font: 14px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--ground);
  max-width: 1240px; margin: 0 auto; padding: 28px 20px 60px; overflow-wrap: anywhere; }
h1 { font-size: 22px; line-height: 1.3; margin: 10px 0 4px; }
h2 { font-size: 15px; margin: 0; color: var(--model); }
p { margin: 2px 0; }
code, pre, time { font: 12.5px/1.55 ui-monospace, monospace; white-space: pre-wrap; }
pre { margin: 6px 0; padding: 8px 10px; background: var(--ground); border-radius: 6px; max-height: 26em; overflow: auto; }
summary { cursor: pointer; color: var(--dim); margin-top: 4px; }
time, dt, .took, .dim { color: var(--dim); }
.ok { color: var(--ok); } .bad { color: var(--bad); } .model, .waiting { color: var(--model); } .shot { color: var(--line); }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; margin: 14px 0; }

header { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 24px; }
.badge, .mark { background: color-mix(in srgb, currentColor 14%, transparent); border-radius: 99px; font-weight: 600; }
.badge { padding: 4px 12px; }
dl { display: flex; flex-wrap: wrap; gap: 8px 28px; margin: 18px 0 0; }
dt, .took { font-size: 12px; white-space: nowrap; } dd { margin: 0; font-size: 19px; font-weight: 600; }

nav { position: sticky; top: 6px; z-index: 1; padding: 12px 28px 10px 16px; box-shadow: 0 2px 8px #0001; }
.lane { display: grid; grid-template-columns: 92px 1fr; align-items: center; }
svg { display: block; width: 100%; height: 30px; overflow: visible; } svg.scale { height: 20px; }
rect { fill: currentColor; } line { stroke: currentColor; } .grid { color: var(--line); }
.waiting { opacity: .18; } svg a:hover { opacity: .6; }
text { fill: var(--dim); font-size: 11px; text-anchor: middle; }
.legend { display: flex; flex-wrap: wrap; gap: 0 18px; margin-left: 92px; font-size: 12px; color: var(--dim); }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px; background: currentColor; }

section { display: flex; }
.turn { flex: 0 0 38%; min-width: 0; padding: 14px 16px; border-right: 1px solid var(--line); }
.turn > p { font-size: 12px; } .reply { border-left: 3px solid var(--model); }
ol { flex: 1; min-width: 0; list-style: none; margin: 0; padding: 0; }
li { display: grid; grid-template-columns: 62px 30px minmax(0, 1fr) auto; align-items: baseline; padding: 10px 16px; }
li + li { border-top: 1px solid var(--line); }
li, .turn { scroll-margin-top: 170px; } :target { background: color-mix(in srgb, var(--model) 9%, transparent); }
.mark { width: 20px; line-height: 20px; font-size: 11px; text-align: center; }

figure { margin: 0; width: 300px; max-width: 100%; align-self: start; } li figure { width: 150px; margin-left: 12px; }
figcaption { font-size: 11px; color: var(--dim); text-align: right; }
img { display: block; width: 100%; border: 1px solid var(--line); border-radius: 6px; cursor: zoom-in; }
img:focus { position: fixed; inset: 0; margin: auto; width: auto; max-width: 96vw; max-height: 96vh; z-index: 2;
  box-shadow: 0 0 0 100vmax #000a; cursor: default; }

@media (max-width: 800px) {
  body { padding: 16px 10px; } header, section { display: block; } header figure { margin-top: 12px; }
  nav { position: static; } .legend { margin-left: 0; } text:nth-child(even) { display: none; }
  .turn { border-right: 0; border-bottom: 1px solid var(--line); } li figure { width: 80px; }
}
`;
