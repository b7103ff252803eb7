// A person's table: shows each frame in turn, asks for a move, and lets the bots play.

import { Table, outcomeOf } from "../table.js";
import { api, element, setIcon } from "../ui.js";
import { Controls } from "./controls.js";
import { atSpeed, countDown, wait } from "./pace.js";
import { button, showGraduation, showReasons, showResult, showRound, showStopped } from "./sheets.js";
import { isMuted, sound, toggleMute } from "./sounds.js";
import { avatarUrl, leaveTable, noteTable, post, recall, remember, sentence } from "./tables.js";

const FLIGHT_MS = 420;
const BEAT_MS = 620;
const REST_MS = 520;
const ENDING_MS = 1500;
const SHOWDOWN_MS = 5000;
const RETRY_MS = 1000;
// These test the person, so the speed setting never shortens them.
const LOOK_MS = 4000;
const WINDOW_MS = 4000;
const MOST_BEATS = 5;
const MOST_SENTENCES = 4;
const UNDO = Symbol("undo");

const byId = (id) => document.getElementById(id);
const [page, caption, prompt, remark, buttons, log] = ["play", "caption", "prompt", "remark", "buttons", "log"].map(byId);
const unread = [...byId("preview").children];
const setup = JSON.parse(page.dataset.setup);
const address = `/api/v1/play/tables/${setup.table}`;

let game, view, table, controls;
/** The newest frame shown, and the scene that is on the table. */
let frame, drawn;
/** Ends the wait for a move, or at the result, by taking a move back. */
let takeBack;
/** The scores when the last round ended, and whether the person has stopped there. */
let standing, stopped;

function draw(scene, options) {
  drawn = scene;
  return table.draw(scene, options);
}

function say(text, ...choices) {
  prompt.replaceChildren(text);
  buttons.replaceChildren(...choices);
  buttons.className = "";
}

function complain(text) {
  remark.className = "bad";
  remark.textContent = sentence(text);
  sound("refuse");
}

function record({ step, events, scores }) {
  if (scores) standing = scores;
  byId("leave").textContent = standing ? "Stop and see the result" : "Leave the table";
  for (const { text, seat, explained } of events) {
    const line = element("li", seat === table.viewer ? "own" : "", element("span", "", text));
    line.dataset.step = step;
    if (explained) line.append(button("Why?", () => showReasons(`${address}/why?step=${step}`, table.names[seat]), "plain"));
    log.append(line);
  }
  log.scrollTop = log.scrollHeight;
}

function noteProgress() {
  const { opponents, tutorial } = view.order;
  const { dealtAt = Date.now() } = recall("tables", {})[setup.table] ?? {};
  const title = tutorial ? `${game.title} tutorial` : game.title;
  if (!stopped) noteTable(setup.table, { title, rivals: opponents.map(({ name }) => name).join(", "), dealtAt, step: frame.step });
}

/** Goes back to a frame that has been shown. */
async function rewind(earlier) {
  frame = earlier;
  for (const line of [...log.children]) if (line.dataset.step > frame.step) line.remove();
  noteProgress();
  caption.textContent = "You take your move back.";
  await draw(frame.scene, { durationMs: atSpeed(FLIGHT_MS / 2) });
}

/** The log has the rest. */
function inBrief(sentences) {
  return (sentences.length > MOST_SENTENCES ? [sentences[0], "…", ...sentences.slice(1 - MOST_SENTENCES)] : sentences).join(" ");
}

async function present(next) {
  const { scene, look, closing, scores, step } = (frame = next);
  const events = next.events.slice(closing);
  const ending = next.events.slice(0, closing);
  record({ step, events: ending, scores });
  if (next.closing_scene) {
    await showEnding(next.closing_scene, ending);
  } else if (scores) {
    sound("round");
    await showRound(view, table, ending, scores);
  }
  record({ step, events });
  noteProgress();
  const dealt = step === 0 || Boolean(scores);
  const chain = dealt ? [] : events.filter((event) => event.cards.length || event.journeys.length);
  const beatMs = atSpeed(dealt ? FLIGHT_MS : BEAT_MS * Math.min(1, MOST_BEATS / chain.length));
  const told = dealt ? events.filter((event) => event.kind !== "deal") : events;
  if (dealt || told.length) caption.textContent = inBrief(told.map((event) => event.text));
  for (let beat = 0; beat < (dealt ? 3 : chain.length) && (beatMs || !beat); beat++) setTimeout(sound, beat * beatMs, "card");
  const landed = draw(look ?? scene, { durationMs: atSpeed(FLIGHT_MS), chain, beatMs, dealt });
  for (const [, [zone, index]] of chain.flatMap((event) => event.journeys)) table.spot(zone, index)?.classList.add("touched");
  await landed;
  if (look) {
    await letLook();
    byId("preview").replaceChildren(...unread);
    byId("ability").textContent = "";
    await draw(scene, { durationMs: atSpeed(FLIGHT_MS / 2) });
  } else if (events.length && !scene.moves.length) {
    await wait(atSpeed(REST_MS));
  }
  await wait(0);
}

/** A round's last position. With cards to compare it stays for longer, and if the person's are among them, until they go on. */
async function showEnding(scene, events) {
  const chain = events.filter((event) => event.cards.length);
  caption.textContent = "";
  await draw(scene, { durationMs: atSpeed(FLIGHT_MS), chain, beatMs: atSpeed(BEAT_MS) });
  const outcome = outcomeOf(scene, events);
  caption.textContent = outcome ?? inBrief(events.map((event) => event.text));
  sound(scene.seats[table.viewer].winner ? "round" : "card");
  const restMs = atSpeed(outcome ? SHOWDOWN_MS : ENDING_MS);
  const waits = outcome && !scene.seats[table.viewer].out && recall("speed", 1) <= 1;
  await new Promise((resolve) => {
    if (restMs) say("", button(waits ? "Deal again" : "Deal now", resolve, waits ? "primary" : ""), button("Stop here", stop, "plain"));
    buttons.className = "brief";
    if (waits) buttons.firstChild.focus({ preventScroll: true });
    else wait(restMs).then(resolve);
  });
  say("");
}

async function letLook() {
  const done = new AbortController();
  page.dataset.state = "looking";
  await new Promise((resolve) => {
    say("Remember what you see. It will be turned back over.", button("Got it", resolve, "primary"));
    buttons.className = "brief";
    buttons.firstChild.focus({ preventScroll: true });
    if (!view.order.tutorial) countDown(byId("fuse"), LOOK_MS, done.signal).then(resolve);
  });
  done.abort();
  page.dataset.state = "busy";
  say("");
}

async function choose({ lapse, coaching, can_undo }) {
  const { scene } = frame;
  const [only, ...others] = scene.moves;
  say(scene.prompt);
  if (!coaching && !can_undo && !others.length && !only.cards.length) {
    await wait(atSpeed(frame.events.length ? 2 * BEAT_MS : 0));
    return only.action;
  }
  const chosen = controls.choose(scene, scene.moves.filter((move) => !coaching || move.action === coaching.action));
  const done = new AbortController();
  if (coaching) {
    prompt.replaceChildren(element("span", "tag online", `${coaching.number} of ${coaching.of}`), " ", coaching.text);
    controls.suggest(coaching.action);
  }
  if (lapse) buttons.className = "brief";
  if (lapse) countDown(byId("fuse"), WINDOW_MS / Math.min(1, recall("speed", 1)), done.signal).then((lapsed) => lapsed && controls.settle(lapse));
  if (frame.events.some(({ seat }) => seat !== null && seat !== table.viewer)) sound("turn");
  Object.assign(page.dataset, { state: "choosing", step: frame.step });
  byId("hint").disabled = false;
  byId("undo").disabled = !can_undo;
  takeBack = () => controls.settle(UNDO);
  const action = await chosen;
  done.abort();
  page.dataset.state = "busy";
  byId("hint").disabled = byId("undo").disabled = true;
  remark.textContent = byId("ability").textContent = "";
  return action;
}

/** Keeps trying until it has the table's progress. A repeat is safe, as a request names the frame that it answers. */
async function send(route, more = {}) {
  const { step } = frame;
  let attempt = () => post(`${address}/${route}`, { step, ...more });
  for (let troubled = false; ; ) {
    try {
      const progress = await attempt();
      if (troubled) say("");
      return progress;
    } catch (error) {
      if ([403, 404, 410].includes(error.status)) throw error;
      if (route !== "advance" && attempt !== catchUp && error.status >= 400 && error.status < 500) {
        // After trouble, a conflict only shows that an earlier try arrived.
        if (error.status !== 409 || !troubled) complain(`${error.message.replace(/\.$/, "")}, so that was not played`);
        attempt = catchUp;
        continue;
      }
      if (error.status === 409) continue;
      troubled = true;
      const standIn = () => post(`${address}/stand-in`, { step }).catch((refusal) => complain(refusal.message));
      const absent = error.status === 503 && route === "advance" && view.order.opponents.some(({ bot }) => bot.includes("/"));
      const text = `${sentence(error.message)} ${route === "advance" ? "Your table is safe. Still trying…" : "Your move is kept, and will be sent as soon as it can be."}`;
      if (prompt.textContent !== text) say(text, ...(absent ? [button("Let the house play for it", standIn)] : []));
      await wait(RETRY_MS);
    }
  }
}

/** The frames after the one on show or, if moves have been taken back since, the newest. */
async function catchUp() {
  const progress = await api(`${address}?first=${view.players.length > 1 ? frame.step + 1 : 0}`);
  const newest = progress.frames.at(-1);
  return { ...progress, frames: newest?.step < frame.step ? [newest] : progress.frames.filter(({ step }) => step > frame.step) };
}

async function play(progress) {
  for (;;) {
    // The bots think while the frames before their moves are watched.
    const frames = progress.frames;
    const step = (frames.at(-1) ?? frame).step;
    const early = progress.waiting ? post(`${address}/advance`, { step }).catch(() => null) : null;
    for (const next of frames) {
      // At a speed with no pauses nobody could see it, and drawing a full table is slow.
      const fleeting = !atSpeed(FLIGHT_MS) && next !== frames.at(-1) && !next.look && !next.scores;
      if (next.step < frame?.step) await rewind(next);
      else if (next.scene && !fleeting) await present(next);
      else record(next);
    }
    if (progress.result || progress.coaching?.action === null) {
      await finish(progress);
      progress = await send("undo");
    } else if (progress.waiting) {
      progress = (await early) ?? (await send("advance"));
    } else {
      let action;
      do action = await choose(progress);
      while (progress.surrenders.includes(action) && !confirm("Give this game up?"));
      say("");
      progress = await (action === UNDO ? send("undo") : send("moves", { action }));
    }
  }
}

/** Resolves only if the last move is to be taken back. */
async function finish({ result, coaching, can_undo }) {
  const takenBack = new Promise((resolve) => (takeBack = resolve));
  const overlay = () => (coaching ? showGraduation(view, coaching.text) : showResult(view, game, table, frame, result, can_undo && takeBack));
  noteTable(setup.table);
  // The sheet covers the last round's cards.
  await wait(atSpeed(drawn.zones.some((zone) => zone.marked.length) ? SHOWDOWN_MS / 2 : REST_MS));
  sound(coaching || result.places[table.viewer] === 1 ? "win" : "lose");
  say(coaching ? "The tutorial is complete." : "The game is over.", button(coaching ? "What next?" : "Show the result", overlay, "primary"));
  page.dataset.state = "over";
  byId("undo").disabled = !can_undo;
  overlay();
  await takenBack;
  page.dataset.state = "busy";
  byId("undo").disabled = true;
  say("");
}

/** Leaves the table, with the result of the rounds that have ended. */
async function stop() {
  if (!(await leaveTable(setup.table, byId("problem")))) return;
  stopped = true;
  byId("paused").close();
  if (standing) await showStopped(view, standing);
  location.assign("/play");
}

async function hint() {
  const { step } = frame;
  Object.assign(remark, { className: "", textContent: "Thinking…" });
  try {
    const { action } = await api(`${address}/hint?step=${step}`);
    const move = step === frame.step && controls.suggest(action);
    if (move) Object.assign(remark, { className: "", textContent: `Hint: ${sentence(move.label)}` });
  } catch (error) {
    if (step === frame.step) complain(error.message);
  }
}

async function refuse(codes, onto) {
  const { step, scene } = frame;
  if (view.order.tutorial) return complain("for this lesson, use what is marked in blue");
  if (!scene.moves.some((move) => move.cards.length) && !codes.length) return complain("choose one of the buttons");
  if (!codes.length || codes.includes("?")) return complain(onto ? "that cannot go there" : "no move takes that card now");
  const query = new URLSearchParams([["step", step], ["onto", onto], ...codes.map((code) => ["card", code])]);
  const { reason } = await api(`${address}/why-not?${query}`).catch(() => ({ reason: "that is not a legal move" }));
  if (step === frame.step) complain(reason);
}

function preview({ target }) {
  const face = game.cards.find(({ code }) => code === target.closest(".spot")?.dataset.code);
  if (!face) return;
  const name = sentence(face.name).slice(0, -1);
  byId("ability").replaceChildren(...(face.ability ? [element("b", "", name), ` ${face.ability}`] : []));
  const picture = Object.assign(element("img"), { src: table.url(face.code), alt: "" });
  byId("preview").replaceChildren(picture, element("div", "", element("b", "", name), element("p", "", face.ability)));
}

function showMute() {
  setIcon(byId("mute"), isMuted() ? "muted" : "sound");
  byId("mute").ariaPressed = isMuted();
}

function listen() {
  const [speed, style] = [byId("speed"), byId("style")];
  style.append(...game.card_styles.map((name) => new Option(sentence(name).slice(0, -1), name)));
  [speed.value, style.value] = [recall("speed", 1), table.style];
  speed.addEventListener("change", () => remember("speed", Number(speed.value)));
  style.addEventListener("change", () => {
    remember("style", (table.style = style.value));
    table.draw(drawn);
    if (page.dataset.state === "choosing") controls.show();
  });
  byId("hint").addEventListener("click", hint);
  byId("undo").addEventListener("click", () => takeBack());
  byId("pause").addEventListener("click", () => byId("paused").showModal());
  byId("mute").addEventListener("click", () => (toggleMute(), showMute()));
  byId("leave").addEventListener("click", () => (page.dataset.state === "over" ? location.assign("/play") : stop()));
  for (const type of ["pointerover", "focusin"]) byId("table").addEventListener(type, preview);
  document.addEventListener("keydown", (event) => {
    const tool = { h: "hint", u: "undo", m: "mute", p: "pause" }[event.key.toLowerCase()];
    if (tool && !(event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]"))) byId(tool).click();
  });
  showMute();
}

try {
  [game, view] = await Promise.all([api(`/api/v1/games/${setup.game}`), api(address)]);
  // The last style is the one drawn for small screens.
  const style = recall("style", game.card_styles.at(byId("table").clientWidth < 620 ? -1 : 0));
  const [names, avatars] = [view.players.map(({ name }) => name), view.players.map(({ avatar }) => avatarUrl(avatar))];
  table = new Table(byId("table"), { game, names, avatars, viewer: view.order.seat, style });
  controls = new Controls(byId("table"), buttons, table, refuse);
  listen();
  // What has been watched is not shown again, so a reload gives no second look.
  const last = view.frames.at(-1).step;
  const watched = recall("tables", {})[setup.table]?.step ?? (last || -1);
  for (const old of view.frames.filter(({ step }) => step <= watched)) record((frame = old));
  if (frame?.scene) draw(frame.scene);
  table.preload();
  say("");
  await play({ ...view, frames: view.frames.filter(({ step }) => step > watched) });
} catch (error) {
  if (error.status === undefined) throw error;
  if ([404, 410].includes(error.status)) noteTable(setup.table);
  page.dataset.state = "over";
  say(sentence(error.message) + (error.status ? "" : " Reload to try again."), Object.assign(element("a", "button primary", "Choose a game"), { href: "/play" }));
}
