"""A GTK app that builds the scenes it is sent, one JSON request a line, and reports its own state."""
import json
import sys
import time

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Atk, Gdk, GLib, Gtk

GLib.set_prgname("scene")
Gtk.Settings.get_default().props.gtk_enable_animations = False
Gtk.Settings.get_default().props.gtk_cursor_blink = False
widgets, cells, windows, log = {}, {}, [], {}


def named(widget, role=None, name=None):
    if role:
        widget.get_accessible().set_role(role)
    if name:
        widget.get_accessible().set_name(name)
    return widget


def box(children, vertical=False):
    made = Gtk.Box(orientation=Gtk.Orientation(int(vertical)), spacing=4)
    for child in children:
        made.pack_start(child, False, False, 0)
    return made


def labelled(widget, text):
    return box([Gtk.Label(label=text, mnemonic_widget=widget), widget])


def clicked(_button, spec):
    log["clicks"].append(spec["key"])
    change(spec.get("onClick", []))


def build(spec):
    kind, name = spec["kind"], spec.get("name", "")
    if kind == "button":
        widget = shown = Gtk.Button(label=name)
        widget.connect("clicked", clicked, spec)
    elif kind in ("field", "password"):
        widget = Gtk.Entry(text=spec.get("value", ""), visibility=kind == "field", editable=not spec.get("readonly"))
        if spec.get("digits"):
            widget.connect("insert-text", lambda w, text, *_: text.isdigit() or w.stop_emission_by_name("insert-text"))
        shown = labelled(widget, name)
    elif kind == "area":
        widget = shown = named(Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR, height_request=100), name=name)
        widget.get_buffer().connect("changed", lambda text: typed(text, spec))
    elif kind == "swatch":
        widget = shown = Gtk.EventBox(child=Gtk.Label())
        widget.get_child().set_markup("<span size='30000' background='red'>        </span>")
        widget.connect("button-press-event", lambda *_: clicked(None, spec))
    elif kind == "checkbox":
        widget = shown = Gtk.CheckButton(label=name)
    elif kind == "select":
        widget = Gtk.ComboBoxText()
        for option in spec["options"]:
            widget.append_text(option)
        widget.set_active(0)
        shown = labelled(widget, name)
    elif kind in ("slider", "spin"):
        widget = (Gtk.SpinButton if kind == "spin" else Gtk.Scale)(adjustment=Gtk.Adjustment(upper=100, step_increment=1))
        widget.props.width_request = 150
        shown = labelled(widget, name)
    elif kind == "pane":
        widget = shown = named(Gtk.ScrolledWindow(height_request=200), name=name)
        widget.add(box(map(build, spec["children"]), True))
    elif kind == "list":
        store = Gtk.ListStore(str, str)
        for index in range(spec["count"]):
            store.append([f"Item {index}", str(index * 7)])
        widget = Gtk.TreeView(model=store)
        for index, title in enumerate(["Name", "Size"]):
            widget.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
        shown = Gtk.ScrolledWindow(height_request=200, child=widget)
    elif kind == "row":
        cells[spec["key"]] = [Gtk.Label(label=text) for text in spec["cells"]]
        parts = cells[spec["key"]] + [build(child) for child in spec["children"]]
        widget = shown = named(box(named(box([part]), Atk.Role.TABLE_CELL) for part in parts), Atk.Role.TABLE_ROW)
    else:
        widget = shown = Gtk.Label(label=name)
    widget.set_sensitive(not spec.get("disabled"))
    if spec.get("id"):
        widget.get_accessible().set_accessible_id(spec["id"])
    shown.show_all()
    shown.set_no_show_all(True)
    shown.set_visible(not spec.get("hidden"))
    widgets[spec["key"]] = widget
    return shown


def typed(text, spec):
    log["typedAt"] = time.time()
    if text.get_char_count() == spec.get("stealAt"):
        show([{"key": "thief", "kind": "area", "name": "Thief"}], "Thief")
        # The theft must be complete before this app answers for the keys that it has.
        while windows[0].get_screen().get_active_window() != windows[-1].get_window():
            time.sleep(0.01)


def apply(one):
    widget = widgets[one["key"]]
    if "name" in one:
        widget.set_label(one["name"])
    for label, text in zip(cells.get(one["key"], []), one.get("cells", [])):
        label.set_label(text)
    if "hidden" in one:
        widget.set_visible(not one["hidden"])
    if "disabled" in one:
        widget.set_sensitive(not one["disabled"])
    if one.get("remove"):
        widget.destroy()
    if one.get("cover"):
        widgets["banner"] = Gtk.EventBox(child=Gtk.Label(label=one["cover"]))
        windows[0].get_child().add_overlay(widgets["banner"])
        widgets["banner"].show_all()
    elif "cover" in one:
        widgets["banner"].destroy()
    if "dialog" in one:
        dialog = Gtk.Dialog(title=one["dialog"], transient_for=windows[0], modal=True)
        dialog.add_button("Confirm", 1)
        dialog.connect("response", lambda *_: clicked(None, {"key": "Confirm"}))
        dialog.connect("response", lambda *_: dialog.destroy())
        dialog.connect("map-event", lambda *_: log.update(mappedAt=time.time()))
        dialog.show()
    widget.get_toplevel().check_resize() if widget.get_parent() else windows[0].check_resize()


def change(changes):
    for one in changes:
        if one.get("afterMs"):
            GLib.timeout_add(one["afterMs"], lambda one=one, window=windows[0]: window in windows and apply(one))
        else:
            apply(one)


def note(_window, event):
    kind = event.type.value_nick
    if kind.startswith("key"):
        log["events"].append(f"{kind} {Gdk.keyval_name(event.keyval)}")
    elif kind == "motion-notify":
        log["pointer"] = [round(event.x_root), round(event.y_root)]
    elif "button" in kind:
        log["events"].append(f"{kind} {event.button.button}")


def show(scene, title, fullscreen=False):
    window = Gtk.Window(title=title, default_width=500, default_height=400)
    content = box(map(build, scene), True)
    if scene and scene[0]["kind"] == "row":
        named(content, Atk.Role.TABLE)
    window.add(Gtk.Overlay(child=content))
    window.add_events(Gdk.EventMask.POINTER_MOTION_MASK)
    window.connect("event", note)
    if fullscreen:
        window.fullscreen()
    windows.append(window)
    window.show_all()
    window.present_with_time(int(time.monotonic() * 1000) % 2**32)


def scene(specs, title="Scene", fullscreen=False):
    while windows:
        windows.pop().destroy()
    log.update(clicks=[], events=[], pointer=None)
    show(specs, title, fullscreen)


def value(key):
    widget = widgets[key]
    if isinstance(widget, Gtk.CheckButton):
        return "on" if widget.get_active() else "off"
    if isinstance(widget, Gtk.ComboBoxText):
        return widget.get_active_text()
    if isinstance(widget, Gtk.TextView):
        return widget.get_buffer().props.text
    if isinstance(widget, (Gtk.Scale, Gtk.SpinButton)):
        return f"{widget.get_value():g}"
    if isinstance(widget, Gtk.ScrolledWindow):
        return f"{widget.get_vadjustment().get_value():.0f}"
    if isinstance(widget, Gtk.TreeView):
        store, row = widget.get_selection().get_selected()
        return store[row][0] if row else ""
    return widget.get_text()


def ready(fullscreen):
    window = windows[-1]
    return window.is_active() and window.get_mapped() and (not fullscreen or window.get_allocated_width() > 1000)


REQUESTS = {"scene": scene, "show": show, "change": change, "value": value, "ready": ready, "log": log.get}


def answer(line):
    name, *args = json.loads(line)
    print(json.dumps(REQUESTS[name](*args)), flush=True)


def read(*_):
    line = sys.stdin.readline()
    if not line:
        Gtk.main_quit()
        return False
    # After the input that is already on its way, and the layout that it causes.
    Gdk.Display.get_default().sync()
    GLib.idle_add(answer, line, priority=GLib.PRIORITY_LOW)
    return True


GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN | GLib.IO_HUP, read)
Gtk.main()
