// robotjs with its delays off. It has a process of its own, since Xlib ends the one whose display closes.
const robot = require(process.argv[2]);

// It would otherwise take :0, which is the real desktop of whoever runs the benchmark.
robot.setXDisplayName(process.env.DISPLAY);
robot.setMouseDelay(0);
robot.setKeyboardDelay(0);
require("node:readline")
  .createInterface(process.stdin)
  .on("line", (line) => {
    const { x, y, text, waits } = JSON.parse(line);
    const start = performance.now();
    if (text) robot.typeStringDelayed(text, 1e9);
    else {
      robot.moveMouse(x, y);
      robot.mouseClick();
      // It returns once it has written. An answer shows that the server has the events, as ours does.
      if (waits) robot.getMousePos();
    }
    console.log(JSON.stringify({ startedAt: performance.timeOrigin + start, ms: performance.now() - start }));
  });
