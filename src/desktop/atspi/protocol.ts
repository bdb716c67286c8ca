/** AT-SPI's names and numbers. */

export const ACCESSIBLE = "org.a11y.atspi.Accessible";
export const ACTION = "org.a11y.atspi.Action";
export const COMPONENT = "org.a11y.atspi.Component";
export const EDITABLE_TEXT = "org.a11y.atspi.EditableText";
export const SELECTION = "org.a11y.atspi.Selection";
export const TABLE = "org.a11y.atspi.Table";
export const TEXT = "org.a11y.atspi.Text";
export const VALUE = "org.a11y.atspi.Value";
export const ROOT_PATH = "/org/a11y/atspi/accessible/root";
export const NULL_PATH = "/org/a11y/atspi/null";
export const SCREEN_COORDINATES = 0;
export const WINDOW_COORDINATES = 1;
export const LABELLED_BY = 2;

/** An element: its app's name on the bus, and its path. */
export type Reference = [app: string, path: string];
export type States = [low: number, high: number];

const STATES = {
  active: 1,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  horizontal: 14,
  modal: 16,
  multiline: 17,
  pressed: 20,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  managesDescendants: 31,
  indeterminate: 32,
  required: 33,
  invalid: 36,
  readOnly: 43,
};
export type State = keyof typeof STATES;

export function has(states: States, state: State): boolean {
  const bit = STATES[state];
  return !!((states[bit < 32 ? 0 : 1] >>> (bit % 32)) & 1);
}

export function adding([low, high]: States, state: "showing"): States {
  return [low | (1 << STATES[state]), high];
}

/** The roles that need more than a new name. */
export const ROLE = {
  comboBox: 11,
  directoryPane: 17,
  menu: 33,
  menuBar: 34,
  pageTab: 37,
  paragraph: 73,
  password: 40,
  scrollBar: 48,
  scrollPane: 49,
  terminal: 60,
  text: 61,
  toggleButton: 62,
  documentWeb: 95,
  static: 116,
};

/** The language's role for each of AT-SPI's that has one. */
export const ROLE_NAMES: Map<number, string> = new Map(
  Object.entries({
    alert: [2, 101, 102],
    article: [109],
    btn: [13, 43, 62, 129],
    canvas: [6, 18],
    cell: [56],
    checkbox: [7],
    columnheader: [10, 57],
    combobox: [11],
    dialog: [9, 16, 19, 22],
    document: [82, 92, 93, 94, 95, 96],
    field: [40, 61, 77, 79],
    form: [87],
    group: [39, 99],
    heading: [83],
    img: [3, 26, 27],
    link: [88],
    list: [31, 121],
    listbox: [98],
    listitem: [32],
    log: [111],
    menu: [33, 41],
    menubar: [34],
    menuitem: [35],
    menuitemcheckbox: [8],
    menuitemradio: [45],
    meter: [103],
    progressbar: [42],
    radio: [44],
    region: [110],
    row: [90],
    rowheader: [47, 58],
    slider: [15, 51],
    spinbutton: [52],
    status: [54],
    switch: [130],
    tab: [37],
    table: [55, 66],
    tablist: [38],
    toolbar: [63],
    tooltip: [64],
    tree: [65],
    treeitem: [91],
    txt: [1, 29, 60, 116],
  }).flatMap(([name, roles]) => roles.map((role): [number, string] => [role, name])),
);

/** A file manager's pane scrolls as a scroll pane does. */
export const PANES: Set<number | undefined> = new Set([ROLE.scrollPane, ROLE.directoryPane]);
/** The roles that a top-level window has if it is a dialog, and if it is a menu or a tooltip. */
export const DIALOGS: Set<number> = new Set([2, 9, 16, 19, 22]);
export const POPUPS: Set<number> = new Set([33, 41, 64, 69]);
/** Separators, scroll bars and tear-offs, which tell a reader nothing. */
export const DECORATIONS: Set<number> = new Set([48, 50, 59]);
