// Steps through a finished table. The address always names the move on show.

import { Frames } from "./frames.js";
import { Table, outcomeOf } from "./table.js";
import { api, copy, element, setIcon } from "./ui.js";
import { watchNext } from "./watch.js";

const BEAT_MS = 1100;
const QUIET_BEAT_MS = 350;
const LAST_BEAT_MS = 3500;
const SHOWDOWN_MS = 4500;
const FLIGHT_MS = 420;
const SETTLE_MS = 120;

const byId = (id) => document.getElementById(id);
// A report has no server, and leaves the `game` and its `frames` in `stored`.
const setup = { ...JSON.parse(byId("replay").dataset.setup), stored: byId("replay").stored };
setup.step ??= Math.min(Math.max(Math.floor(new URLSearchParams(location.search).get("step")) || 0, 0), setup.lastStep);
const [scrub, speed, log, caption] = ["scrub", "speed", "log", "caption"].map(byId);
const source = new Frames(setup);

let table;
/** The frames near the one on show, which is `frame`. */
let frames = [];
let frame;
let playing = false;
let beat;
let addressing;
let seeking = 0;

function withStep(address) {
  const url = new URL(address);
  url.searchParams.set("step", frame.step);
  return url;
}

/** Shows the frame that `pick` finds among those around a step. Of requests that overlap, the last wins. */
async function seek(step, pick = (near) => near.findLast((each) => each.step <= step) ?? near[0]) {
  const own = ++seeking;
  try {
    const near = source.around(step) ?? (await source.load(step));
    if (own !== seeking) return;
    if (near[0] !== frames[0] || near.length !== frames.length) list((frames = near));
    show(pick(near));
  } catch (error) {
    if (error.status === undefined) throw error;
    setPlaying(false);
    caption.textContent = `The replay could not be loaded: ${error.message}.`;
    if (setup.following) setTimeout(watchNext, LAST_BEAT_MS, setup.following);
  }
}

function stepBy(offset) {
  const wanted = frames[frames.indexOf(frame) + offset] ?? frame;
  return seek(wanted.step, (near) => near.find(({ step, ends }) => step === wanted.step && ends === wanted.ends));
}

const roundNow = () => setup.rounds.findLastIndex((dealt) => (frame.ends ? dealt < frame.step : dealt <= frame.step));
const isLast = () => frame.step === setup.lastStep;

function show(wanted) {
  const apart = frames.indexOf(wanted) - frames.indexOf(frame);
  const durationMs = frames.includes(frame) && Math.abs(apart) === 1 ? FLIGHT_MS / speed.value : 0;
  const { scene, step, events, note, dealt } = (frame = wanted);
  table.draw(scene, { durationMs, dealt });
  scrub.value = step;
  scrub.ariaValueText = byId("counter").textContent = `${step} / ${setup.lastStep}`;
  byId("round").value = roundNow() + 1;
  const download = byId("this-round");
  if (download) download.search = download.search.replace(/\d+$/, roundNow() + 1);
  for (const end of ["x1", "x2"]) byId("now")?.setAttribute(end, `${(100 * (roundNow() + (frame.ends || isLast() ? 1 : 0))) / setup.rounds.length}%`);
  // The table shows what was dealt, and the log lists it.
  const told = events.filter(({ kind }) => kind !== "deal");
  caption.textContent = (outcomeOf(scene, told) ?? told.map((event) => event.text).join(" ")) || scene.prompt || (step ? "…" : "The cards are dealt.");
  if (note) caption.append(element("span", "remark", note));
  caption.scrollTop = 0;
  markLine();
  // Browsers limit how often a page may change its address.
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", withStep(location.href)), 350);
}

function list(near) {
  const lines = near.flatMap(({ step, events, note }, index) => {
    const told = [...(note ? [element("p", "remark", note)] : []), ...events.map(({ text }) => element("p", "", text))];
    const line = element("li", "", element("small", "dim", step), element("div", "", ...told));
    Object.assign(line.dataset, { step, index });
    return told.length ? [line] : [];
  });
  log.replaceChildren(...lines);
}

function markLine() {
  log.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const index = frames.indexOf(frame);
  const line = [...log.children].findLast((each) => Number(each.dataset.index) <= index);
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
  if (!isLast()) {
    beat = setTimeout(advance, (frame.scene.zones.some((zone) => zone.marked.length) ? SHOWDOWN_MS : frame.ends || frame.note ? 2 * BEAT_MS : frame.events.length ? BEAT_MS : QUIET_BEAT_MS) / speed.value);
  } else if (setup.following) {
    const own = (beat = setTimeout(() => watchNext(setup.following, () => playing && beat === own), LAST_BEAT_MS / speed.value));
  } else {
    setPlaying(false);
  }
}

async function advance() {
  await stepBy(1);
  setPlaying(playing);
}

function go(step, pick) {
  setPlaying(false);
  seek(step, pick);
}

function goToRound(index) {
  go(index < setup.rounds.length ? setup.rounds[Math.max(index, 0)] : setup.lastStep);
}

const controls = {
  first: () => go(0),
  back: () => (setPlaying(false), stepBy(-1)),
  forward: () => (setPlaying(false), stepBy(1)),
  last: () => go(setup.lastStep),
  earlier: () => goToRound(setup.rounds.findLastIndex((dealt) => dealt < frame.step)),
  later: () => goToRound(roundNow() + 1),
  async play() {
    if (!playing && isLast() && !setup.following) await seek(0);
    setPlaying(!playing);
  },
};
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", " ": "play", ...(setup.rounds.length > 1 && { ArrowUp: "earlier", ArrowDown: "later" }) };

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
  scrub.addEventListener("input", () => {
    const step = Number(scrub.value);
    // A drag through a long table would otherwise ask for every block on its way.
    if (source.around(step)) return go(step);
    setPlaying(false);
    setTimeout(() => Number(scrub.value) === step && go(step), SETTLE_MS);
  });
  byId("round").addEventListener("change", ({ target }) => goToRound(Math.min(Math.floor(target.value), setup.rounds.length) - 1));
  byId("bankroll")?.addEventListener("click", ({ clientX, currentTarget }) => {
    const { x, width } = currentTarget.getBoundingClientRect();
    goToRound(Math.floor(((clientX - x) / width) * setup.rounds.length));
  });
  speed.addEventListener("change", () => sessionStorage.setItem("speed", speed.value));
  log.addEventListener("click", (event) => {
    const wanted = frames[event.target.closest("li")?.dataset.index];
    if (wanted) go(wanted.step, () => wanted);
  });
  byId("link")?.addEventListener("click", () => {
    const url = withStep(location.href);
    url.searchParams.delete("watch");
    copy(url.href, byId("link"));
  });
  // In a game of one seat each player has a board of their own, with its own steps.
  if (setup.names.length === 1) return;
  for (const link of document.querySelectorAll(".seats a[href]")) {
    link.addEventListener("click", () => (link.href = withStep(link.href)));
  }
}

try {
  const [game] = await Promise.all([setup.stored?.game ?? api(`/api/v1/games/${setup.game}`), source.load(setup.step)]);
  // The last style is the one drawn for small screens.
  const style = game.card_styles.at(byId("table").clientWidth < 620 ? -1 : 0);
  table = new Table(byId("table"), { game, names: setup.names, viewer: setup.viewer, style });
  speed.value = sessionStorage.getItem("speed") ?? 1;
  await seek(setup.step);
  table.preload();
  listen();
  setPlaying(setup.following !== null);
} catch (error) {
  caption.textContent = `The replay could not be loaded: ${error.message}.`;
  if (setup.following) setTimeout(watchNext, LAST_BEAT_MS, setup.following);
}
