import type { Resolved } from "../../language/commands.ts";
import { printTarget } from "../../language/targets.ts";
import type { Context, Handlers } from "../context.ts";
import { CommandError } from "../errors.ts";
import { actOn, clear, locate, selectorOf } from "../targeting.ts";

const PAGE_CHARS = 4000;

async function read({ target, format, page = 1, timeout, out }: Resolved<"read">, context: Context): Promise<unknown> {
  const selector = target === undefined ? {} : selectorOf(target, context);
  const found = await locate(context, selector, "show", timeout, { read: format ?? "text" });
  context.durables.push(found.durable);
  const named = target === undefined ? "" : ` ${printTarget(target)}`;
  if (found.content === undefined) throw new CommandError("failed", `${named.trim()} has no rows or list items`);
  if (format || out) return found.content;
  const text = context.world.secrets.mask(`${found.content}`);
  const pages = Math.ceil(text.length / PAGE_CHARS) || 1;
  if (page > pages) throw new CommandError("failed", `there is no page ${page}: the text has ${pages}`);
  if (page < pages) context.note(`page ${page} of ${pages}; next: read${named} page ${page + 1}`);
  return text.slice((page - 1) * PAGE_CHARS, page * PAGE_CHARS);
}

async function look({ target, scope }: Resolved<"look">, context: Context): Promise<string> {
  await context.world.surface.settle("requests", context.signal);
  return context.world.sight.look({
    all: scope === "all",
    selector: target === undefined ? undefined : selectorOf(target, context),
  });
}

async function scroll({ target, direction, pages = 1, timeout }: Resolved<"scroll">, context: Context): Promise<void> {
  const found = await locate(context, target === undefined ? {} : selectorOf(target, context), "show", timeout);
  context.durables.push(found.durable);
  await actOn(
    context,
    { found, confirmed: [] },
    { kind: "scroll", direction: direction ?? (target === undefined ? "bottom" : undefined), pages },
  );
}

export const elementVerbs: Handlers = {
  read,
  look,
  scroll,
  async click({ target, button = "left", count = 1, timeout }: Resolved<"click">, context: Context): Promise<void> {
    const cleared = await clear(context, selectorOf(target, context), "click", timeout, {
      acting: true,
      presses: count,
    });
    await actOn(context, cleared, { kind: "click", button, count });
  },
  async hover({ target, timeout }: Resolved<"hover">, context: Context): Promise<void> {
    await actOn(context, await clear(context, selectorOf(target, context), "hover", timeout), { kind: "hover" });
  },
  async focus({ target, timeout }: Resolved<"focus">, context: Context): Promise<void> {
    await actOn(context, await clear(context, selectorOf(target, context), "show", timeout), { kind: "focus" });
  },
  async submit({ target, timeout }: Resolved<"submit">, context: Context): Promise<void> {
    await actOn(context, await clear(context, selectorOf(target, context), "show", timeout, { submits: true }), {
      kind: "submit",
    });
  },
  async upload({ target, files, timeout }: Resolved<"upload">, context: Context): Promise<void> {
    await actOn(context, await clear(context, selectorOf(target, context), "upload", timeout), {
      kind: "upload",
      files,
    });
  },
};
