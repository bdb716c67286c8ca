function set(names: string): Set<string> {
  return new Set(names.split(" "));
}

const SHORT: Record<string, string> = {
  button: "btn",
  textbox: "field",
  searchbox: "field",
  image: "img",
  gridcell: "cell",
  grid: "table",
  treegrid: "table",
  alertdialog: "dialog",
  paragraph: "txt",
};

/** Roles that hold a value. */
export const FILLABLE: Set<string> = set(
  "field combobox listbox checkbox radio switch slider spinbutton menuitemcheckbox menuitemradio radiogroup",
);
/** Roles that a person operates. They are listed on one line, with nothing of what is inside them. */
export const CONTROLS: Set<string> = set(
  "btn link field combobox checkbox radio switch slider spinbutton menuitem menuitemcheckbox menuitemradio option tab treeitem",
);
/** Roles that tell apart the controls inside them. */
export const GROUPS: Set<string> = set(
  "row listitem article group radiogroup dialog form region tabpanel figure window",
);
/** Roles whose text is listed wherever it is. */
export const NOTICES: Set<string> = set("alert status");

/** The one name that listings and matching use for a role. */
export function canonicalRole(role: string): string {
  return Object.hasOwn(SHORT, role) ? (SHORT[role] as string) : role;
}

/** Whether a node's role answers to the role that a target asks for. */
export function roleFits(wanted: string, role: string): boolean {
  if (wanted === "field") return /^(field|combobox|spinbutton)$/.test(role);
  if (wanted === "window") return role === "window" || role === "dialog";
  if (wanted === "cell") return role === "cell" || role.endsWith("header");
  return wanted === role;
}
