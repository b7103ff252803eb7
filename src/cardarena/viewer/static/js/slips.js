// A double click, or a key held down, must not press whatever has just taken the first control's place.

import { element } from "./ui.js";

const SLIP_MS = 500;
const REACH_PIXELS = 28;

const shield = element("div", "shield");
/** The last press: its `time`, and its `key` or its `x` and `y`. */
let press = { time: -Infinity };
let guarded = null;
let lifting;

const isFresh = ({ time }) => performance.now() - time < SLIP_MS;

/** Call when the controls have changed, to swallow a repeat of the press that changed them. */
export function guardAgainstSlips() {
  if (!isFresh(press)) return;
  guarded = press;
  if (press.key) return;
  const [x, y, size] = [press.x - REACH_PIXELS, press.y - REACH_PIXELS, 2 * REACH_PIXELS];
  shield.style.cssText = `left: ${x}px; top: ${y}px; width: ${size}px; height: ${size}px`;
  // Outside an open dialog it would be inert.
  (document.querySelector("dialog[open]") ?? document.body).append(shield);
  clearTimeout(lifting);
  lifting = setTimeout(() => shield.remove(), press.time + SLIP_MS - performance.now());
}

addEventListener("pointerup", ({ target, clientX, clientY }) => {
  if (target !== shield) press = { time: performance.now(), x: clientX, y: clientY };
}, true);

// A pointer that has moved away is aimed anew.
addEventListener("pointermove", ({ target }) => target !== shield && shield.remove(), true);

addEventListener("keydown", (event) => {
  const again = guarded === press && event.key === press.key && (event.repeat || isFresh(press));
  if (again) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    press = { time: performance.now(), key: event.key };
  }
}, true);
