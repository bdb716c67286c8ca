import type { Box } from "../../elements/geometry.ts";
import type { Element } from "./element.ts";
import { ACCESSIBLE, COMPONENT, type Reference, SCREEN_COORDINATES, TABLE } from "./protocol.ts";

const MAX_COLUMNS = 32;
/** No row is lower than this, which bounds how many can be in view. */
const MIN_ROW_PX = 14;
/** Heights from a table's top at which to look for its first cell, which lies below the headers. */
const PROBES_PX = [4, 30, 44, 60];

export interface Grid {
  /** The headers first, if it has any. */
  rows: Element[][];
  /** It has more than these. */
  partial: boolean;
}

async function firstInView(table: Element, box: Box): Promise<[row: number, column: number]> {
  for (const down of PROBES_PX) {
    const at = [box.x + Math.min(60, box.width >> 1), box.y + down, SCREEN_COORDINATES];
    const cell = table.resolve(await table.ask<Reference>(COMPONENT, "GetAccessibleAtPoint", "iiu", at));
    const index = await cell?.ask<number>(ACCESSIBLE, "GetIndexInParent");
    if (index === undefined || index < 0) continue;
    const [row = -1, column = 0] = await Promise.all(
      ["GetRowAtIndex", "GetColumnAtIndex"].map((member) => table.ask<number>(TABLE, member, "i", [index])),
    );
    if (row >= 0) return [row, column];
  }
  return [0, 0];
}

/**
 * The cells of a table that makes them on demand. Asking for its children would make them all, and a spreadsheet has
 * billions: so only the rows in view are taken, and `room` cells around them.
 */
export async function readGrid(table: Element, box: Box | undefined, room: number): Promise<Grid | undefined> {
  const [height, width] = await Promise.all(
    ["NRows", "NColumns"].map((property) => table.get<number>(TABLE, property)),
  );
  if (height === undefined || !width || width < 0) return undefined;
  const across = Math.min(width, MAX_COLUMNS);
  const spare = Math.floor(Math.max(0, room) / across / 2);
  const down = Math.min(height, Math.ceil((box?.height ?? 0) / MIN_ROW_PX) + spare);
  const partial = down < height || across < width;
  const [row, column] = partial && box ? await firstInView(table, box) : [0, 0];
  const top = Math.max(0, Math.min(row - (spare >> 1) - 2, height - down));
  const left = Math.max(0, Math.min(column - 1, width - across));
  const line = async (member: string, signature: string, before: number[]): Promise<Element[]> => {
    const cells = Array.from({ length: across }, (_, n) =>
      table.ask<Reference>(TABLE, member, signature, [...before, left + n]),
    );
    return (await Promise.all(cells)).flatMap((cell) => table.resolve(cell) ?? []);
  };
  const rows = await Promise.all([
    line("GetColumnHeader", "i", []),
    ...Array.from({ length: down }, (_, n) => line("GetAccessibleAt", "ii", [top + n])),
  ]);
  return { rows: rows.filter((cells) => cells.length), partial };
}
