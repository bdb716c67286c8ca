/** A page that asks for MIDI as its first act, and logs what the Gamepad API shows each time that it changes. */
export const OBSERVER_PAGE = `<script>
window.midi = []; window.pads = []; window.seen = [];
window.ready = navigator.requestMIDIAccess().then((access) => {
  window.access = access;
  window.atStart = [...access.inputs.values()].map((input) => input.name);
  const listen = (input) => input.onmidimessage = (event) => midi.push([event.target.name, ...event.data]);
  access.inputs.forEach(listen);
  access.onstatechange = ({ port }) => port.type === "input" && listen(port);
});
for (const type of ["gamepadconnected", "gamepaddisconnected"])
  addEventListener(type, ({ gamepad }) => seen.push(type + " " + gamepad.index));
const last = {};
function poll() {
  for (const pad of navigator.getGamepads().filter(Boolean)) {
    const values = [...pad.buttons.map(({ value }, n) => ["button" + n, value]), ...pad.axes.map((value, n) => ["axis" + n, value])];
    for (const [control, value] of values) {
      const name = (pad.index ? "#" + pad.index + " " : "") + control;
      if (value !== (last[name] ?? 0)) pads.push(name + " " + value);
      last[name] = value;
    }
  }
}
// A game would poll each frame, and miss a state on a busy machine. This looks after every change.
addEventListener("clx-device", poll);
</script>`;
