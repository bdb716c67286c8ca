import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const CACHE = join(import.meta.dirname, "../../../node_modules/.cache");
const MODULES = ["virtio_pci", "9pnet_virtio", "9p", "evdev", "uinput", "snd-seq"];
/** Those modules, and what they depend on. */
const MODULE_FILES = ["drivers/virtio/*", "net/9p/*", "fs/9p/*", "fs/netfs/*", "fs/fscache/*", "sound/core/*"]
  .concat("sound/soundcore.*", "drivers/input/evdev.*", "drivers/input/misc/uinput.*")
  .map((path) => `'*/kernel/${path}'`);

const sh = (script, cwd) => promisify(execFile)("sh", ["-ec", script], { cwd });
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** Debian's kernel and the modules that the guest needs, unpacked beside the packages. It is never installed. */
async function kernel() {
  const folder = join(CACHE, "clx-guest-kernel");
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const work = mkdtempSync(join(CACHE, "kernel-"));
  try {
    const download = "apt-get download $(apt-cache depends linux-image-amd64 | awk '/Depends/ { print $2; exit }')";
    await sh(`{ ${download} && ls *.deb; } || { apt-get -o DPkg::Lock::Timeout=120 update -qq; ${download}; }`, work);
    // tar complains of a pattern that this version of the kernel has no file for.
    await sh(
      `dpkg-deb --fsys-tarfile *.deb | tar -x --wildcards '*/vmlinuz-*' ${MODULE_FILES.join(" ")} || true`,
      work,
    );
    await sh(
      "mkdir -p kept/root/lib; mv boot/vmlinuz-* kept/vmlinuz; mv $(ls -d lib/modules usr/lib/modules) kept/root/lib",
      work,
    );
    renameSync(join(work, "kept"), folder);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  return folder;
}

/** Runs a command in a Linux guest with no network, which sees this machine's files read-only. Gives all it printed. */
export async function runInGuest(command: string[], limitMs: number): Promise<string> {
  const cached = await kernel();
  const work = mkdtempSync(join(tmpdir(), "clx-guest-"));
  try {
    const root = join(work, "root");
    cpSync(join(cached, "root"), root, { recursive: true });
    cpSync("/bin/busybox", join(root, "bin/busybox"));
    const init = `#!/bin/busybox sh
/bin/busybox --install -s /bin
mkdir -p /host /proc; mount -t proc proc /proc
depmod ${readdirSync(join(root, "lib/modules"))[0]}; modprobe -a ${MODULES.join(" ")}
mount -t 9p -o ro,trans=virtio,cache=loose,msize=512000 host /host
mount -t proc proc /host/proc; mount -t sysfs sys /host/sys; mount -t devtmpfs dev /host/dev
mkdir /host/dev/tmp
PATH=/usr/bin:/bin HOME=/dev/tmp TMPDIR=/dev/tmp chroot /host ${command.map(quoted).join(" ")}
poweroff -f`;
    writeFileSync(join(root, "init"), init, { mode: 0o755 });
    await sh("find . | cpio -o -H newc --quiet > ../initrd", root);
    const machine = "-accel tcg -cpu Nehalem -m 1024 -display none -monitor none -serial stdio -nic none -no-reboot";
    const qemu = spawn(
      "qemu-system-x86_64",
      [
        ...machine.split(" "),
        ...["-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap"],
        ...["-kernel", join(cached, "vmlinuz"), "-initrd", join(work, "initrd")],
        // A busy host makes the kernel's check of its timer fail.
        ...["-append", "console=ttyS0 loglevel=1 panic=-1 no_timer_check mitigations=off cryptomgr.notests"],
      ],
      { stdio: ["ignore", "pipe", "pipe"], timeout: limitMs },
    );
    let output = "";
    for (const stream of [qemu.stdout, qemu.stderr]) stream.setEncoding("utf8").on("data", (text) => (output += text));
    await once(qemu, "close");
    return output;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
