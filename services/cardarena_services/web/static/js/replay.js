// Steps through a finished table. The address always names the move on show.

import { Table } from "./table.js";
import { api, copy, setIcon } from "./ui.js";
import { watchNext } from "./watch.js";

const BEAT_MS = 1100;
const QUIET_BEAT_MS = 350;
const LAST_BEAT_MS = 3500;
const FLIGHT_MS = 420;

const byId = (id) => document.getElementById(id);
const setup = JSON.parse(byId("replay").dataset.setup);
const [scrub, speed, log, caption] = ["scrub", "speed", "log", "caption"].map(byId);
const lines = [...log.children];

let table;
let frames = [];
let at = 0;
let playing = false;
let beat;
let addressing;

async function loadFrames() {
  const loaded = [];
  const query = new URLSearchParams({ limit: 500, cursor: 0 });
  if (setup.seat !== null) query.set("seat", setup.seat);
  for (;;) {
    const page = await api(`${setup.frames}?${query}`);
    loaded.push(...page.rows);
    if (page.next_cursor === null) return loaded;
    query.set("cursor", page.next_cursor);
  }
}

function frameAt(step) {
  return frames.findLastIndex((frame) => frame.step <= step);
}

function withStep(address) {
  const url = new URL(address);
  url.searchParams.set("step", frames[at].step);
  return url;
}

function show(index) {
  const wanted = Math.min(Math.max(index, 0), frames.length - 1);
  const durationMs = Math.abs(wanted - at) === 1 ? FLIGHT_MS / speed.value : 0;
  at = wanted;
  const { scene, step, events } = frames[at];
  table.draw(scene, { durationMs });
  scrub.value = at;
  scrub.ariaValueText = byId("counter").textContent = `${step} / ${frames.at(-1).step}`;
  // The table shows what was dealt, and the log lists it.
  const told = events.filter(({ kind }) => kind !== "deal");
  caption.textContent = told.map((event) => event.text).join(" ") || scene.prompt || (step ? "…" : "The cards are dealt.");
  markLine(step);
  // Browsers limit how often a page may change its address.
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", withStep(location.href)), 350);
}

function markLine(step) {
  log.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const line = lines.findLast((each) => Number(each.dataset.step) <= step);
  line?.setAttribute("aria-current", "step");
  log.scrollTop = line ? line.offsetTop - log.clientHeight / 2 : 0;
}

function setPlaying(wanted) {
  playing = wanted;
  setIcon(byId("play"), playing ? "pause" : "play");
  byId("play").ariaPressed = playing;
  caption.ariaLive = playing ? "off" : "polite";
  clearTimeout(beat);
  if (!playing) return;
  if (at < frames.length - 1) {
    beat = setTimeout(advance, (frames[at].events.length ? BEAT_MS : QUIET_BEAT_MS) / speed.value);
  } else if (setup.following) {
    const own = (beat = setTimeout(() => watchNext(setup.following, () => playing && beat === own), LAST_BEAT_MS / speed.value));
  } else {
    setPlaying(false);
  }
}

function advance() {
  show(at + 1);
  setPlaying(true);
}

function go(index) {
  setPlaying(false);
  show(index);
}

const controls = {
  first: () => go(0),
  back: () => go(at - 1),
  forward: () => go(at + 1),
  last: () => go(frames.length - 1),
  play() {
    if (!playing && at === frames.length - 1 && !setup.following) show(0);
    setPlaying(!playing);
  },
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", " ": "play" };

function onKey(event) {
  const control = KEYS[event.key];
  const taken = event.target.closest(event.key === " " ? "button, select" : "input, select");
  if (!control || taken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  controls[control]();
}

function listen() {
  for (const [id, act] of Object.entries(controls)) byId(id).addEventListener("click", act);
  document.addEventListener("keydown", onKey);
  scrub.addEventListener("input", () => go(Number(scrub.value)));
  speed.addEventListener("change", () => sessionStorage.setItem("speed", speed.value));
  log.addEventListener("click", (event) => {
    const line = event.target.closest("li");
    if (line) go(frameAt(Number(line.dataset.step)));
  });
  byId("link").addEventListener("click", () => {
    const url = withStep(location.href);
    url.searchParams.delete("watch");
    copy(url.href, byId("link"));
  });
  // In a game of one seat each player has a board of their own, with its own steps.
  if (setup.names.length === 1) return;
  for (const link of document.querySelectorAll(".seats a")) {
    link.addEventListener("click", () => (link.href = withStep(link.href)));
  }
}

try {
  const game = await api(`/api/v1/games/${setup.game}`);
  frames = await loadFrames();
  // The last style is the one drawn for small screens.
  const style = game.card_styles.at(byId("table").clientWidth < 620 ? -1 : 0);
  table = new Table(byId("table"), { game, names: setup.names, viewer: setup.viewer, style });
  speed.value = sessionStorage.getItem("speed") ?? 1;
  scrub.max = frames.length - 1;
  at = frameAt(setup.step);
  show(at);
  table.preload();
  listen();
  setPlaying(setup.following !== null);
} catch (error) {
  caption.textContent = `The replay could not be loaded: ${error.message}.`;
  if (setup.following) setTimeout(watchNext, LAST_BEAT_MS, setup.following);
}
