import type { Permission } from "../runtime/policy.ts";
import type { SensorName, Settings } from "./source.ts";

interface Preset {
  /** On from the start, where there is a source, its permission has been given and a model listens. */
  on?: boolean;
  needs?: Permission;
  low: Settings;
  /** What `S all high` sets. Without it, that leaves the sensor alone. */
  high?: Settings;
}

const RATE = 10;

export const PRESETS: Record<SensorName, Preset> = {
  screen: { on: true, low: { mode: "ocr", rate: 0.5 }, high: { mode: "full", rate: 2, res: 1280 } },
  key: { on: true, low: { mode: "event", rate: RATE }, high: { mode: "raw", rate: RATE } },
  mouse: { on: true, low: { mode: "moved", rate: RATE }, high: { mode: "pos", rate: 30 } },
  pad: { low: { mode: "event", rate: RATE }, high: { mode: "full", rate: 30 } },
  midi: { low: { rate: RATE }, high: { rate: 30 } },
  voice: { on: true, needs: "mic", low: { mode: "stt", rate: RATE }, high: { mode: "stt", rate: RATE } },
  audio: { needs: "audio", low: { mode: "level", rate: RATE }, high: { mode: "fft", rate: RATE } },
  app: { on: true, low: { rate: RATE }, high: { rate: RATE } },
  clip: { needs: "clip", low: { rate: 1 }, high: { rate: 2 } },
  time: { low: { rate: 1 } },
  sys: { low: { rate: 1 } },
  console: { low: { rate: RATE }, high: { rate: RATE } },
  net: { low: { rate: RATE }, high: { rate: RATE } },
};
