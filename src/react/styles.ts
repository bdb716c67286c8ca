/** Each `--clx-*` variable may be set on `:root`. docs/react.md lists them. */
const TOKENS = `
.clx {
  --_accent: var(--clx-accent, light-dark(#5b4fe0, #9d94ff));
  --_on-accent: var(--clx-on-accent, light-dark(#fff, #14122b));
  --_surface: var(--clx-surface, light-dark(#fff, #191a21));
  --_text: var(--clx-text, light-dark(#1a1b25, #ececf2));
  --_muted: var(--clx-muted, light-dark(#5f6273, #a3a5b5));
  --_border: var(--clx-border, light-dark(#e3e4ec, #30323e));
  --_danger: var(--clx-danger, light-dark(#c02636, #ff8d96));
  --_radius: var(--clx-radius, 10px);
  --_ok: light-dark(#12794a, #5fd39a);
  --_amber: light-dark(#8a4b00, #ffc062);
  --_soft: color-mix(in srgb, var(--_text) 5%, var(--_surface));
  --_tint: color-mix(in srgb, var(--_accent) 11%, var(--_surface));
  --_shadow: 0 2px 6px #0000000f, 0 24px 60px -12px light-dark(#1a1b2540, #000c);
  --_mono: ui-monospace, "SF Mono", Menlo, Consolas, monospace;
  font: 400 14px/1.5 var(--clx-font, system-ui, sans-serif);
  color: var(--_text); text-align: start; letter-spacing: normal; box-sizing: border-box;
}
.clx[data-theme=light] { color-scheme: light }
.clx[data-theme=dark] { color-scheme: dark }
.clx[data-theme=system] { color-scheme: light dark }`;

const BASICS = `
.clx * { box-sizing: border-box }
.clx :where(p, h2, pre, ol, ul, blockquote) { margin: 0; padding: 0 }
.clx :where(button) { all: unset; box-sizing: border-box; cursor: pointer }
.clx :where(code, pre) { font: 12.5px/1.55 var(--_mono); color: inherit; background: none; padding: 0; overflow-wrap: anywhere }
.clx :where(code) { display: inline }
.clx pre { padding: 9px 12px; border-radius: var(--_radius); background: var(--_soft); white-space: pre-wrap }
.clx small { font-size: 12.5px; font-weight: 400; color: var(--_muted) }
.clx strong { font-weight: 600 }
.clx :focus-visible, .clx:focus-visible { outline: 2px solid var(--_accent); outline-offset: 2px }
.clx [aria-disabled=true] { opacity: .45; cursor: default }
.clx .clx-icon { flex: none; width: 18px; height: 18px; fill: none; stroke: currentColor; stroke-width: 1.9; stroke-linecap: round; stroke-linejoin: round }
.clx [data-icon=stop] { fill: currentColor }
.clx [data-icon=running] { animation: clx-spin .8s linear infinite }
.clx-unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap }
.clx-row { display: flex; align-items: center; gap: 8px }
.clx-end { justify-content: flex-end }
.clx-wrap { flex-wrap: wrap }
.clx-stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px }
.clx .clx-button { display: inline-flex; flex: none; align-items: center; gap: 6px; min-height: 36px; padding: 0 14px; font-weight: 500; color: var(--_text); border: 1px solid var(--_border); border-radius: var(--_radius); background: var(--_surface) }
.clx .clx-button:hover { filter: brightness(.96) }
.clx .clx-primary { border-color: transparent; color: var(--_on-accent); background: var(--_accent) }
.clx .clx-danger { border-color: transparent; color: var(--_surface); background: var(--_danger) }
.clx .clx-button[data-status=ok] { color: var(--_ok) }
.clx .clx-quiet { display: grid; flex: none; place-items: center; width: 34px; height: 34px; border-radius: var(--_radius); color: var(--_muted) }
.clx .clx-quiet:hover { color: var(--_text); background: var(--_soft) }
.clx .clx-switch { display: inline-flex; align-items: center; justify-self: start; gap: 8px; min-height: 28px; font-weight: 500; border-radius: 6px; white-space: nowrap }
.clx-track { width: 30px; height: 18px; padding: 2px; border-radius: 9px; background: color-mix(in srgb, var(--_muted) 70%, var(--_surface)); transition: background .15s }
.clx-track::after { content: ""; display: block; box-sizing: border-box; width: 14px; height: 14px; border: 7px solid var(--_surface); border-radius: 50%; transition: translate .15s }
[aria-checked=true] > .clx-track { background: var(--_accent) }
[aria-checked=true] > .clx-track::after { translate: 12px }
.clx .clx-field { display: grid; align-content: start; gap: 6px; font-weight: 500 }
.clx .clx-field :is(input, textarea) { width: 100%; margin: 0; padding: 8px 12px; font: inherit; font-weight: 400; color: inherit; background: var(--_surface); border: 1px solid var(--_border); border-radius: var(--_radius); outline-offset: -1px }
.clx .clx-field textarea { font: 13px/1.6 var(--_mono); resize: vertical }
.clx ::placeholder { color: var(--_muted); opacity: 1 }
.clx .clx-notice { font-size: 13px; color: var(--_muted); overflow-wrap: anywhere }
.clx .clx-notice[data-level=error], .clx-faults > div { padding: 8px 12px; border-radius: var(--_radius); color: var(--_danger); background: color-mix(in srgb, var(--_danger) 8%, var(--_surface)) }
.clx-notice > span { flex: 1 }
@keyframes clx-spin { to { rotate: 1turn } }
@keyframes clx-in { from { opacity: 0; translate: 0 8px } }
@keyframes clx-pulse { 50% { opacity: .25 } }`;

const ASSISTANT = `
.clx.clx-launcher, .clx-assistant[data-variant=floating] { position: fixed; inset: auto 20px 20px auto; z-index: var(--clx-z, 1000) }
.clx.clx-launcher { display: grid; place-items: center; width: 52px; height: 52px; padding: 0; border: 0; border-radius: 50%; color: var(--_on-accent); background: var(--_accent); box-shadow: 0 8px 24px -6px color-mix(in srgb, var(--_accent) 70%, transparent); cursor: pointer; pointer-events: auto }
.clx.clx-launcher .clx-icon { width: 24px; height: 24px }
.clx-assistant { position: relative; isolation: isolate; display: flex; flex-direction: column; height: 100%; min-height: 0; pointer-events: none }
.clx-assistant :is([data-action-ignore], button) { pointer-events: auto }
.clx-assistant[data-variant=floating] { width: 390px; height: min(600px, 100dvh - 40px); animation: clx-in .18s ease-out }
.clx-backing { position: absolute; inset: 0; z-index: -1; border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 1.8); background: var(--_surface) }
[data-variant=floating] > .clx-backing { box-shadow: var(--_shadow) }
.clx-header { display: flex; align-items: center; gap: 2px; padding: 12px 10px 12px 16px; border-bottom: 1px solid var(--_border) }
.clx-title { display: flex; flex: 1; align-items: center; gap: 10px; min-width: 0; line-height: 1.3 }
.clx-title small { display: block }
.clx-mark, .clx-confirm-mark { display: grid; flex: none; place-items: center; width: 34px; height: 34px; border-radius: var(--_radius); color: var(--_accent); background: var(--_tint) }
.clx .clx-log { display: flex; flex: 1; flex-direction: column-reverse; min-height: 0; overflow-y: auto; overscroll-behavior: contain; scrollbar-width: thin; outline-offset: -3px }
.clx-log > div { position: relative; display: flex; flex: 1 0 auto; flex-direction: column; gap: 16px; padding: 16px }
.clx-empty { display: grid; gap: 8px; width: min(100%, 420px); margin: auto }
.clx-empty strong { font-size: 19px; letter-spacing: -.01em; line-height: 1.2 }
.clx .clx-empty p { margin-bottom: 8px; color: var(--_muted) }
.clx .clx-empty button { padding: 9px 13px; border: 1px solid var(--_border); border-radius: var(--_radius) }
.clx .clx-empty button:hover { border-color: var(--_accent); background: var(--_tint) }
.clx-message { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; overflow-wrap: anywhere }
.clx-message[data-role=user] { align-self: flex-end; max-width: 85%; padding: 8px 13px; border-radius: 16px 16px 4px; background: var(--_tint); white-space: pre-wrap }
.clx-working { width: 9px; height: 9px; border-radius: 50%; background: var(--_accent); animation: clx-pulse 1s infinite }
.clx .clx-markdown > * + * { margin-top: 8px }
.clx .clx-markdown :is(ul, ol) { padding-inline-start: 22px; list-style: revert }
.clx .clx-markdown code { padding: 1px 5px; border-radius: 5px; background: var(--_soft) }
.clx .clx-markdown a { color: var(--_accent); text-decoration: underline }
.clx .clx-markdown blockquote { padding-inline-start: 12px; border-inline-start: 2px solid var(--_border); color: var(--_muted) }
.clx .clx-markdown table { width: 100%; border-collapse: collapse; font-size: 13px }
.clx .clx-markdown :is(th, td) { padding: 5px 8px; border-bottom: 1px solid var(--_border) }
.clx .clx-markdown th:not([align]) { text-align: start }
.clx-heading { font-weight: 600 }
.clx .clx-actions summary { display: inline-flex; align-items: center; gap: 6px; padding: 3px 8px 3px 9px; font-size: 12.5px; font-weight: 500; border: 1px solid var(--_border); border-radius: 99px; cursor: pointer; list-style: none }
.clx-actions summary::-webkit-details-marker { display: none }
.clx .clx-actions .clx-icon { width: 15px; height: 15px; stroke-width: 2.4; color: var(--_muted) }
.clx-actions[open] [data-icon=chevron] { rotate: 180deg }
.clx .clx-actions ol { display: grid; gap: 5px; margin-top: 6px; padding: 9px 10px; border-radius: var(--_radius); background: var(--_soft); list-style: none }
.clx-actions li { position: relative; display: flex; gap: 8px; font-size: 12.5px }
.clx-actions li > .clx-icon { margin-top: 2px }
.clx .clx-actions [data-status=ok] > :first-child { color: var(--_ok) }
.clx .clx-actions [data-status=running] > :first-child { color: var(--_accent) }
.clx .clx-actions [data-status=failed] > :first-child, .clx-actions [data-status=failed] p { color: var(--_danger) }
.clx-actions li[data-status=skipped] { color: var(--_muted) }
.clx-composer { position: relative; margin: 0 12px 12px; padding: 4px 8px 8px 12px; border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 1.3) }
.clx-composer:has(textarea:focus) { border-color: var(--_accent); box-shadow: 0 0 0 3px var(--_tint) }
.clx .clx-composer textarea { display: block; width: 100%; max-height: 140px; margin: 0; padding: 8px 0; font: inherit; color: inherit; background: none; border: 0; outline: 0; box-shadow: none; resize: none; field-sizing: content }
.clx-composer .clx-switch { margin-inline-end: auto; font-size: 12.5px }
.clx-badge { padding: 2px 8px; font-size: 12px; font-variant-numeric: tabular-nums; white-space: nowrap; color: var(--_muted); border-radius: 99px }
.clx-badge[data-full] { color: var(--_amber); background: light-dark(#ffedcc, #3d2c10) }
.clx .clx-send { display: grid; flex: none; place-items: center; width: 32px; height: 32px; border-radius: 50%; color: var(--_on-accent); background: var(--_accent) }`;

const DIALOGS = `
.clx.clx-dialog { width: min(560px, 100vw - 32px); max-width: none; margin: auto; padding: 22px; border: 1px solid var(--_border); border-radius: calc(var(--_radius) * 1.8); background: var(--_surface); box-shadow: var(--_shadow); pointer-events: auto; animation: clx-in .15s ease-out }
.clx-dialog[open] { display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px }
.clx-dialog::backdrop { background: #0b0b1473 }
.clx.clx-dialog h2 { font: inherit; font-size: 17px; font-weight: 600; color: inherit; letter-spacing: -.01em; overflow-wrap: anywhere }
.clx.clx-confirm { width: min(420px, 100vw - 32px); gap: 12px }
.clx-confirm-mark { color: var(--_danger); background: color-mix(in srgb, var(--_danger) 11%, var(--_surface)) }
.clx .clx-confirm-group { font-weight: 500; color: var(--_text); overflow-wrap: anywhere }
.clx-confirm h2 + div { display: grid; gap: 10px; margin: -6px 0 6px; color: var(--_muted) }
.clx.clx-confirm pre { color: var(--_text) }
.clx.clx-scripts ul { margin: 0 -10px; list-style: none }
.clx.clx-scripts li button { display: flex; align-items: center; gap: 10px; width: 100%; padding: 8px 10px; border-radius: var(--_radius); outline-offset: -2px }
.clx.clx-scripts li button:hover { background: var(--_soft) }
.clx.clx-scripts li .clx-icon { width: 15px; height: 15px; color: var(--_accent) }
.clx.clx-scripts li code { flex: none; font-weight: 600 }
.clx-scripts li span { margin-inline-start: auto; font-size: 13px; text-align: end; color: var(--_muted) }
.clx-faults { display: grid; gap: 6px; font-size: 13px; overflow-wrap: anywhere }
.clx .clx-faults button { font-weight: 600; text-decoration: underline }
.clx .clx-faults code { margin-inline-start: 6px; color: var(--_text) }
.clx-play { position: relative; display: inline-flex }
.clx-play output:not(:empty) { position: absolute; inset: calc(100% + 8px) 0 auto auto; z-index: var(--clx-z, 1000); padding: 4px 10px; font-size: 12.5px; white-space: nowrap; color: var(--_surface); background: var(--_text); border-radius: 7px }
.clx-grid { display: grid; grid-template-columns: 1fr 1fr; gap: 16px }
.clx-wide { grid-column: 1 / -1 }
.clx-socket { gap: 10px; padding-top: 16px; border-top: 1px solid var(--_border) }
.clx-socket output { font-size: 13px; color: var(--_muted); overflow-wrap: anywhere }
.clx-socket output::before { content: ""; display: inline-block; width: 7px; height: 7px; margin: 0 7px 1px 0; border-radius: 50%; background: currentColor }
.clx-socket [data-state=open] { color: var(--_ok) }
.clx-socket [data-state=waiting] { color: var(--_amber) }`;

/** Safari zooms in on a field whose text is under 16px. */
const ADAPTATIONS = `
@media (max-width: 520px) {
  .clx-assistant[data-variant=floating] { inset: auto 8px 8px; width: auto; height: min(460px, 58dvh) }
  .clx .clx-composer textarea, .clx .clx-field :is(input, textarea) { font-size: 16px }
}
@media (prefers-reduced-motion: reduce) { .clx, .clx *, .clx ::after { animation: none !important; transition: none !important } }
@media (forced-colors: active) { .clx-track, .clx .clx-send { outline: 1px solid } }`;

/** The same object on every render, so that React never writes it again. */
export const STYLES: { __html: string } = { __html: TOKENS + BASICS + ASSISTANT + DIALOGS + ADAPTATIONS };
