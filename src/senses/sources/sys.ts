export interface Battery {
  percent: number;
  plugged: boolean;
}

/** Memory is in bytes, and the load a share of all cores. A page is told only some of these. */
export interface SystemState {
  cores: number;
  load?: number;
  memory?: number;
  used?: number;
  battery?: Battery;
}

function gigabytes(bytes: number): number {
  return Number((bytes / 2 ** 30).toFixed(1));
}

/** As `cpu 12% of 8 cores, mem 5.1 of 15.5 GB, battery 80% plugged in`. */
export function showSystem({ cores, load, memory, used, battery }: SystemState): string {
  return [
    `cpu ${load === undefined ? "" : `${Math.round(load * 100)}% of `}${cores} cores`,
    memory && `mem ${used === undefined ? "" : `${gigabytes(used)} of `}${gigabytes(memory)} GB`,
    battery && `battery ${Math.round(battery.percent)}%${battery.plugged ? " plugged in" : ""}`,
  ]
    .filter(Boolean)
    .join(", ");
}
