import type { DomTree } from "../../dom/dom-tree.ts";
import { closest, IGNORED } from "../../dom/nodes.ts";

/** Something that has changed this often, and in place, is a clock, a counter or a spinner. */
const RESTLESS_TEXT = 3;
const RESTLESS_STYLE = 12;

const restless = new WeakSet<Node>();

/** A dialog or a menu that is on its way in or out. */
function inTransition(tree: DomTree, within: number): boolean {
  return tree.knownRoots.some((root) =>
    root.getAnimations().some(({ playState, effect, currentTime }) => {
      const keyframes = effect as KeyframeEffect;
      const left = Number(keyframes.getComputedTiming().endTime) - Number(currentTime);
      const shows = (frame: Keyframe): boolean => "opacity" in frame || "transform" in frame || "height" in frame;
      return (
        playState === "running" &&
        left < within &&
        !!keyframes.target?.textContent &&
        keyframes.getKeyframes().some(shows)
      );
    }),
  );
}

/** Resolves once nothing has changed for `ms`, or after `limit`. What never stops changing does not count. */
export function stillness(tree: DomTree, ms: number, limit: number): Promise<void> {
  const end = performance.now() + limit;
  const counts = new Map<Node, number>();
  return new Promise((resolve) => {
    const check = (): void => {
      const left = end - performance.now();
      if (left > ms && inTransition(tree, left)) timer = setTimeout(check, ms);
      else resolve(observer.disconnect());
    };
    let timer = setTimeout(check, ms);
    const observer = new MutationObserver((records) => {
      let news = false;
      for (const [target, record] of new Map(records.map((each) => [each.target, each]))) {
        if (restless.has(target) || closest(target, IGNORED)) continue;
        const count = (counts.get(target) ?? 0) + 1;
        const text = record.type !== "attributes" && !(target as Element).childElementCount;
        counts.set(target, count);
        if (count >= RESTLESS_STYLE && record.type !== "childList") restless.add(target);
        news ||= count < (text ? RESTLESS_TEXT : RESTLESS_STYLE);
      }
      if (!news) return;
      clearTimeout(timer);
      timer = setTimeout(check, Math.min(ms, end - performance.now()));
    });
    for (const root of tree.knownRoots)
      observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}
