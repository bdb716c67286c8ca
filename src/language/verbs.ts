import type { Verb } from "./commands.ts";

/**
 * One verb. Each of its forms is a list of slots, and gives both the syntax and the JSON shape:
 *
 * - `word`: that keyword.
 * - `field:kind`: a kind from kinds.ts, a range (`0..127`; `0.0..1.0` takes fractions) or a choice (`a|b=value`).
 * - `word>field:kind`: the same, after a keyword.
 * - A trailing `?` makes a slot optional. Neighbouring optional slots may come in any order.
 */
export interface VerbEntry {
  forms: string[];
  /** The short syntax that prompts and errors show. T is a target and COND a condition. */
  usage: string;
  help: string;
}

function verb(usage: string, help: string, ...forms: string[]): VerbEntry {
  return { usage, help, forms };
}

const LIMIT = "timeout:time?";
const ON_TARGET = `target:target ${LIMIT}`;
const CONDITION = `target:condition ${LIMIT}`;
const SWITCH = "state:on|off?";
const CH = "ch>ch:1..16?";
const RATE = "rate:0.01..1000.0?";
const SCROLL = "s scroll:-1000.0..1000.0 sideways:-1000.0..1000.0?";
const DIRECTION = "direction:up|down|left|right|top|bottom";
const PAGES = "pages:0.01..1000.0?";

/** The verbs that are written as a word. Blocks, `|` and labels are punctuation, which the parser reads itself. */
export const VERBS: Record<Exclude<Verb, "block" | "parallel" | "label">, VerbEntry> = {
  click: verb("click T [right] [2]", "", "target:target button:left|right|middle? count:1..3? timeout:limit?"),
  fill: verb("fill T V [T V…]", "set any control: text, select, checkbox (on/off), date", `fields:fields ${LIMIT}`),
  select: verb("select T V", "pick an option", `target:target value:text ${LIMIT}`),
  submit: verb("submit T", "submit T's form", ON_TARGET),
  hover: verb("hover T", "", ON_TARGET),
  focus: verb("focus T", "", ON_TARGET),
  drag: verb("drag T T", "", `target:target to:target ${LIMIT}`),
  upload: verb("upload T FILE…", "", `target:target files:files ${LIMIT}`),
  scroll: verb(
    "scroll [T] [up|down|left|right|top|bottom]",
    "",
    `${DIRECTION} ${PAGES} ${LIMIT}`,
    "",
    `target:target ${DIRECTION} ${PAGES} ${LIMIT}`,
    ON_TARGET,
  ),
  look: verb('look [all|T|"words"]', "list the screen, everything, a part, or matches", "", "scope:all", ON_TARGET),
  read: verb(
    "read [T [rows]] [page N]",
    "text or value; rows gives a table as JSON",
    "page>page:1..100000?",
    `target:target format:rows? page>page:1..100000? ${LIMIT}`,
  ),
  wf: verb(
    "wf COND|change [5s]",
    "wait for it",
    `event:change|download ${LIMIT}`,
    `px region:region pixels:dark|light|change ${LIMIT}`,
    CONDITION,
  ),
  wait_for: verb("wait_for COND [5s]", "wait for it", CONDITION),
  expect: verb("expect COND", "fail unless it comes true", CONDITION),
  w: verb("w 200ms", "pause", "ms:time"),
  wait: verb("wait 200ms", "pause", "ms:time"),
  navigate: verb("navigate URL", "", `path:text ${LIMIT}`),
  back: verb("back", "", ""),
  reload: verb("reload", "", ""),
  tab: verb(
    "tab [N|new URL|close]",
    "list, switch, open, close",
    "index:1..1000?",
    "action:new path:text?",
    "action:close index:1..1000?",
  ),
  dialog: verb(
    'dialog accept ["text"]|dismiss',
    "answer alert, confirm or prompt",
    "action:accept text:text?",
    "action:dismiss",
  ),
  launch: verb("launch APP", "start or raise an app", `app:text ${LIMIT}`),
  eval: verb('eval "JS"', "run it in the page", `code:text ${LIMIT}`),
  k: verb(
    'k "text"|KEY',
    "type or press: a ret esc tab bksp up f1, c-a (c- ctrl, s- shift, a- alt, w- cmd), d:a holds, u:a releases",
    "text:string duration:time?",
    "key:key duration:time?",
    "action:hold key:key",
  ),
  m: verb(
    "m [X Y|+DX +DY|~X Y 1s|@last] [c|c:r|d|u|s -3]",
    "mouse: move, then click, hold, release or scroll",
    "action:press count:1..3? duration:time?",
    SCROLL,
    "x:point duration:time?",
    "x:point duration:time? action:press count:1..3?",
    "x:point action:press count:1..3? duration:time?",
    `x:point duration:time? ${SCROLL}`,
  ),
  p: verb(
    "p a|d:a|u:a|dp up|ls X Y|lt 0.8 [1s]",
    "gamepad: a b x y lb rb start back guide, sticks ls rs, triggers lt rt",
    "stick:ls|rs x:~-1.0..1.0 y:-1.0..1.0 duration:time?",
    "trigger:lt|rt amount:~0.0..1.0 duration:time?",
    "action:hold? dp dpad:up|down|left|right|ul|ur|dl|dr duration:time?",
    "action:hold? button:a|b|x|y|lb|rb|start|back|guide duration:time?",
    // A bare number after one of these is a position that is out of range, not a duration.
    "action:hold? button:lt|rt|ls|rs duration:span?",
  ),
  M: verb(
    "M n NOTE VEL [1s]|o NOTE|cc N V|pb V|pc N [ch N]",
    "MIDI",
    `action:n=on note:0..127 velocity:0..127? duration:span? ${CH}`,
    `action:o=off note:0..127 ${CH}`,
    `action:cc controller:0..127 amount:0..127 ${CH}`,
    `action:pb amount:0..16383 ${CH}`,
    `action:pc program:0..127 ${CH}`,
  ),
  v: verb('v "text"', "speak", "text:text"),
  "!": verb("! COMMAND", "run in a shell", `text:string ${LIMIT}`),
  S: verb(
    "S SENSOR on|off|mode M|fps N|res N",
    "choose what you are sent",
    `sensor:screen ${SWITCH} mode>mode:ocr|image|yolo|full? fps>fps:0.01..240.0? res>res:16..8192? region>region:region?`,
    `sensor:key=key ${SWITCH} mode>mode:raw|cooked|event?`,
    `sensor:mouse ${SWITCH} mode>mode:event|pos|delta|moved? ${RATE}`,
    `sensor:pad ${SWITCH} mode>mode:event|full|stick? ${RATE}`,
    `sensor:voice ${SWITCH} mode>mode:stt|audio|level? ${RATE}`,
    `sensor:audio ${SWITCH} mode>mode:level|fft? ${RATE}`,
    "sensor:midi|app|clip|console|net state:on|off",
    "sensor:all state:on|off|low|high",
  ),
  "?": verb(
    "? SENSOR",
    "one reading",
    "sensor:screen mode:ocr|image|yolo|full?",
    "sensor:mouse|key|pad|midi|voice|audio|app|clip|time|sys|console|net",
  ),
  r: verb("r N { … }", "repeat; 0 is forever", "count:0..1000000000 body:block"),
  if: verb("if COND { … }", "", "target:condition body:block"),
  while: verb("while COND { … }", "", "target:condition body:block"),
  j: verb("j NAME", "jump to :NAME", "label:name"),
  set: verb("set NAME V", "", "name:identifier value:text"),
  run: verb("run SCRIPT", "", "script:text"),
  stop: verb("stop [CHANNEL]", "end one or all channels", "name:name?"),
  done: verb('done "answer"', "finish; counts only if all before it worked", "text:text?"),
  fail: verb('fail "why"', "give up", "text:text"),
  ask: verb('ask "question"', "ask the user", "text:text"),
};

/** How a registered handler's verb is written. */
export const CUSTOM_VERB: VerbEntry = verb("VERB [T] [V…]", "", "", "target:target value:text? args:texts?");

export function builtInVerb(name: string): VerbEntry | undefined {
  return Object.hasOwn(VERBS, name) ? VERBS[name as keyof typeof VERBS] : undefined;
}
