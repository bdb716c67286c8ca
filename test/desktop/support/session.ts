import { type ChildProcess, execFile, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const NOBODY = 65534;
/** A bus that starts nothing on demand, so that every process of a session is one that we started. */
const BUS = `<busconfig><type>session</type><listen>unix:path=@</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`;

export async function until<T>(what: string, get: () => T | Promise<T>): Promise<NonNullable<T>> {
  for (const end = Date.now() + 40_000; Date.now() < end; await sleep(20)) {
    const value = await (async () => get())().catch(() => undefined);
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}

async function firstLine(stream: unknown): Promise<string> {
  return (await once(createInterface(stream as Readable), "line"))[0];
}

/** A private desktop: its own home, buses and display. */
export class Session {
  readonly home: string = mkdtempSync(join(tmpdir(), "clx-desk-"));
  readonly env: Record<string, string>;
  readonly #children: ChildProcess[] = [];

  private constructor() {
    const runtime = join(this.home, "run");
    mkdirSync(runtime, { mode: 0o700 });
    this.env = {
      PATH: process.env.PATH ?? "",
      HOME: this.home,
      LANG: "C.UTF-8",
      XDG_RUNTIME_DIR: runtime,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${runtime}/bus`,
      DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${runtime}/no-system-bus`,
      GSETTINGS_BACKEND: "memory",
      GIO_USE_VFS: "local",
      GTK_IM_MODULE: "gtk-im-context-simple",
    };
  }

  static async x11({ size = "1280x800", accessible = true, manager = true } = {}): Promise<Session> {
    const session = new Session();
    const args = ["-displayfd", "3", "-screen", "0", `${size}x24`, "-noreset", "-nolisten", "tcp"];
    const server = session.start("Xvfb", args, { stdio: ["ignore", "ignore", "ignore", "pipe"] });
    session.env.DISPLAY = `:${await firstLine(server.stdio[3])}`;
    // A key that a slow machine leaves down for long must not repeat.
    await session.run("xset", "r", "off");
    if (manager) session.start("openbox", ["--startup", `touch ${session.home}/managed`]);
    await session.#buses(accessible);
    if (manager) await until("openbox", () => existsSync(join(session.home, "managed")));
    return session;
  }

  static async sway(config = "output HEADLESS-1 resolution 1280x800 position 0 0"): Promise<Session> {
    const session = new Session();
    await session.#buses(true);
    // Sway refuses to run as root.
    const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
    const folder = join(session.home, "sway");
    mkdirSync(folder, { mode: 0o700 });
    if (user) chownSync(folder, NOBODY, NOBODY);
    chmodSync(session.home, 0o711);
    writeFileSync(join(folder, "config"), `xwayland disable\nswaybg_command -\ninput * repeat_rate 0\n${config}\n`, {
      mode: 0o644,
    });
    const headless = { WLR_BACKENDS: "headless", WLR_RENDERER: "pixman", WLR_LIBINPUT_NO_DEVICES: "1" };
    const env = { PATH: session.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, ...headless };
    session.start("sway", ["-c", join(folder, "config")], { ...user, env, cwd: folder });
    const socket = (name: RegExp): Promise<string> =>
      until("sway", () => readdirSync(folder).find((file) => name.test(file)));
    session.env.WAYLAND_DISPLAY = join(folder, await socket(/^wayland-\d+$/));
    session.env.SWAYSOCK = join(folder, await socket(/^sway-ipc/));
    await until("sway's output", async () => (await session.run("swaymsg", "-t", "get_outputs")).includes("HEADLESS"));
    return session;
  }

  static async mutter(): Promise<Session> {
    const session = new Session();
    await session.#buses(true);
    session.start("pipewire");
    await until("PipeWire", () => existsSync(join(session.home, "run/pipewire-0")));
    session.start("wireplumber", ["-c", "policy.conf"]);
    const settings = join(session.home, ".config/glib-2.0/settings");
    mkdirSync(settings, { recursive: true });
    writeFileSync(join(settings, "keyfile"), "[org/gnome/desktop/peripherals/keyboard]\nrepeat=false\n");
    const args = "--headless --wayland --no-x11 --sm-disable --wayland-display wayland-0 --virtual-monitor 1280x800";
    session.start("mutter", args.split(" "), { env: { ...session.env, GSETTINGS_BACKEND: "keyfile" } });
    for (const name of ["RemoteDesktop", "ScreenCast", "DisplayConfig"])
      await session.#owned(`org.gnome.Mutter.${name}`);
    await until("mutter", () => existsSync(join(session.home, "run/wayland-0")));
    session.env.WAYLAND_DISPLAY = "wayland-0";
    return session;
  }

  /** Starts a process in a group of its own, which ends with the session. */
  start(command: string, args: string[] = [], options: SpawnOptions = {}): ChildProcess {
    const child = spawn(command, args, { env: this.env, cwd: this.home, stdio: "ignore", detached: true, ...options });
    this.#children.push(child);
    return child;
  }

  /** The process that was started for this program. */
  child(command: string): ChildProcess {
    return this.#children.findLast(({ spawnfile }) => spawnfile === command) as ChildProcess;
  }

  async run(command: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(command, args, { env: this.env, cwd: this.home })).stdout;
  }

  /** See person.py. Unlike xdotool, it leaves the layout's group alone. */
  async person(...keys: string[]): Promise<void> {
    await this.run("/usr/bin/python3", join(import.meta.dirname, "person.py"), ...keys);
  }

  /** The keys and buttons that the X server has down for programs. */
  async held(): Promise<string[]> {
    const states = await Promise.all(
      ["keyboard", "pointer"].map((device) => this.run("xinput", "query-state", `Virtual core XTEST ${device}`)),
    );
    return states.join("").match(/\w+\[\d+\](?==down)/g) ?? [];
  }

  async end(child: ChildProcess): Promise<void> {
    if (!child.pid || child.exitCode !== null || child.signalCode) return;
    const exited = once(child, "exit");
    // An X server removes its socket only if it is asked to end.
    process.kill(-child.pid, child.spawnfile === "Xvfb" ? "SIGTERM" : "SIGKILL");
    await exited;
  }

  /** Apps that the product launched end when their display does. */
  async close(): Promise<void> {
    for (const child of this.#children.reverse()) await this.end(child);
    await until("the last app to stop writing", () => rm(this.home, { recursive: true, force: true }).then(() => true));
  }

  async #buses(accessible: boolean): Promise<void> {
    const config = join(this.home, "bus.conf");
    writeFileSync(config, BUS.replace("@", join(this.home, "run/bus")));
    await firstLine(
      this.start("dbus-daemon", [`--config-file=${config}`, "--print-address"], { stdio: ["ignore", "pipe", "ignore"] })
        .stdout,
    );
    if (!accessible) return;
    this.start("/usr/libexec/at-spi-bus-launcher", ["--launch-immediately"]);
    await this.#owned("org.a11y.Bus");
  }

  async #owned(name: string): Promise<void> {
    const ask = [
      "--print-reply",
      "--dest=org.freedesktop.DBus",
      "/",
      "org.freedesktop.DBus.NameHasOwner",
      `string:${name}`,
    ];
    await until(name, async () => (await this.run("dbus-send", ...ask)).includes("true"));
  }
}
