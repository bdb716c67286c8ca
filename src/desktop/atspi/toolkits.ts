/** The ways in which one toolkit's AT-SPI differs from the others'. */
export interface Toolkit {
  /** Its web pages have no elements for runs of text. */
  textInParents: boolean;
  /** It may be asked for all of an element's properties at once. That request crashes a Qt 5 app. */
  getsAll: boolean;
  /** It takes a text's length in UTF-16 units rather than bytes, and names a combo box by its choice. */
  qt: boolean;
  /** It knows positions only within a window, calls nothing "showing", and names the nameless by their class. */
  gtk4: boolean;
}

export function toolkitOf(name: string = "", version: string = ""): Toolkit {
  return {
    textInParents: name !== "Chromium",
    getsAll: /^(gtk|gail|chromium|gecko)$/i.test(name),
    qt: name === "Qt",
    gtk4: /^gtk$/i.test(name) && Number.parseInt(version, 10) >= 4,
  };
}

/** GTK 4 gives `GtkMenuButton` for no name at all, and `7 7` for a button with a label. */
export function gtk4Name(name: string): string {
  return /^(Gtk|Adw)[A-Z]\w+$/.test(name) ? "" : name.replace(/^(.+) \1$/, "$1");
}
