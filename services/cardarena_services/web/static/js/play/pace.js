// Time at the table. It runs at the chosen speed, and stands still under any overlay.

import { recall } from "./tables.js";

const TICK_MS = 50;

export function atSpeed(ms) {
  const scaled = ms / recall("speed", 1);
  return scaled < 20 ? 0 : scaled;
}

const isPaused = () => Boolean(document.querySelector("dialog[open]"));
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function wait(ms) {
  if (ms) await sleep(ms);
  while (isPaused()) await sleep(TICK_MS);
}

/** Burns `fuse` down over `ms` in which the page is watched. Resolves false if `signal` aborts first. */
export async function countDown(fuse, ms, signal) {
  let left = ms;
  fuse.hidden = false;
  signal.addEventListener("abort", () => (fuse.hidden = true));
  while (left > 0 && !signal.aborted) {
    fuse.style.scale = `${left / ms} 1`;
    await sleep(TICK_MS);
    if (!isPaused() && !document.hidden) left -= TICK_MS;
  }
  return !signal.aborted;
}
