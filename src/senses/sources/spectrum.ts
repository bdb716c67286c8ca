import FFT from "fft.js";
import { decibels, isSilent, RATE, showLevel } from "./sound.ts";

const SIZE = 2048;
/** Octaves, of which the last ends at half the sample rate. */
const BANDS = 7;
/** Each digit of a band stands for this much, down from the loudest band's 9. */
const DIGIT_DB = 6;

let fft: FFT | undefined;

/** The mean power at each frequency, over the whole of the sound. */
function powers(samples: Int16Array): Float64Array {
  fft ??= new FFT(SIZE);
  const sums = new Float64Array(SIZE / 2);
  const out = new Float64Array(SIZE * 2);
  const length = Math.min(SIZE, samples.length);
  for (let from = 0; from + length <= samples.length; from += length) {
    const windowed = new Float64Array(SIZE);
    for (let at = 0; at < length; at++)
      windowed[at] = (samples[from + at] as number) * Math.sin((Math.PI * at) / length) ** 2;
    fft.realTransform(out, windowed);
    for (let bin = 1; bin < sums.length; bin++)
      sums[bin] = (sums[bin] as number) + (out[bin * 2] as number) ** 2 + (out[bin * 2 + 1] as number) ** 2;
  }
  return sums;
}

/** The strongest frequency. It lies between two bins, at the top of the parabola through the three around it. */
function peakOf(power: Float64Array): number {
  const bin = power.indexOf(Math.max(...power));
  const [before = 0, top = 0, after = 0] = [-1, 0, 1].map((step) => Math.log((power[bin + step] ?? 0) + 1));
  const between = (before - after) / (2 * (before - 2 * top + after)) || 0;
  return Number((((bin + between) * RATE) / SIZE).toPrecision(3));
}

/** As `-12dB 440Hz bands 0093000`: the level, the strongest frequency, and a digit for each octave from 62 Hz up. */
export function showSpectrum(samples: Int16Array): string {
  const level = decibels(samples);
  if (isSilent(level)) return showLevel(level);
  const power = powers(samples);
  const bands = Array.from({ length: BANDS }, (_, band) => {
    const end = power.length >> (BANDS - 1 - band);
    return 10 * Math.log10(power.subarray(end / 2, end).reduce((sum, one) => sum + one, 1));
  });
  const digits = bands.map((band) => Math.max(0, 9 - Math.round((Math.max(...bands) - band) / DIGIT_DB)));
  return `${showLevel(level)} ${Math.round(peakOf(power))}Hz bands ${digits.join("")}`;
}
