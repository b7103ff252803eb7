// The overlays: a round's end, the result, and a bot's reasons.

import { guardAgainstSlips } from "../slips.js";
import { outcomeOf } from "../table.js";
import { api, element } from "../ui.js";
import { avatarUrl, openTable, sentence } from "./tables.js";

const sheet = document.getElementById("sheet");
const PLACES = ["1st", "2nd", "3rd"];

export function button(label, act, className = "") {
  const made = element("button", className, label);
  made.addEventListener("click", () => (act(), guardAgainstSlips()));
  return made;
}

function link(label, href, className = "") {
  return Object.assign(element("a", `button ${className}`, label), { href });
}

/** Resolves when it is closed. The way out comes first, unless there are other `choices`. */
function show(title, body, wayOut, choices = []) {
  const close = button(`${wayOut} `, () => sheet.close(), choices.length ? "plain" : "primary");
  close.append(element("kbd", "", "Esc"));
  const heading = Object.assign(element("h2", "", title), { id: "sheet-title" });
  sheet.replaceChildren(heading, element("div", "body", ...body), element("div", "choices", ...choices, close));
  if (!sheet.open) sheet.showModal();
  sheet.querySelector(".choices > *").focus({ preventScroll: true });
  guardAgainstSlips();
  return new Promise((resolve) => sheet.addEventListener("close", resolve, { once: true }));
}

function scoreboard({ players, order, low_score_wins, score_scale }, scores, places, forfeited = []) {
  const better = (a, b) => (low_score_wins ? scores[a] - scores[b] : scores[b] - scores[a]);
  const seats = [...scores.keys()].sort(places ? (a, b) => places[a] - places[b] : better);
  const rows = seats.map((seat) => {
    const { name, avatar } = players[seat];
    const place = places && players.length > 1 ? [element("span", places[seat] === 1 ? "first" : "dim", PLACES[places[seat] - 1] ?? `${places[seat]}th`)] : [];
    const face = Object.assign(element("img"), { src: avatarUrl(avatar), alt: "" });
    return element("li", seat === order.seat ? "own" : "", ...place, face, element("b", "", name, ...(forfeited.includes(seat) ? [element("small", "bad", " forfeited")] : [])), element("span", "", (scores[seat] / score_scale).toLocaleString()));
  });
  return [element("ol", "scores", ...rows), ...(low_score_wins ? [element("small", "dim", "The lowest score wins.")] : [])];
}

function recap(events, table) {
  const lines = events.map(({ text, cards }) => {
    const faces = cards.filter((code) => code !== "?").map((code) => Object.assign(element("img"), { src: table.url(code), alt: "" }));
    return element("li", "", element("span", "", text), ...faces);
  });
  return element("ul", "recap", ...lines);
}

export function showRound(view, table, events, scores) {
  return show("The round is over", [...scoreboard(view, scores), recap(events, table)], "Next round");
}

export function showStopped(view, scores) {
  const own = scores[view.order.seat];
  const ahead = scores.filter((score) => (view.low_score_wins ? score < own : score > own)).length;
  const level = scores.filter((score) => score === own).length > 1;
  const title = `You stop ${level ? "level in" : "in"} ${PLACES[ahead] ?? `${ahead + 1}th`} place`;
  return show(title, scoreboard(view, scores), "Choose a game");
}

/** A game of one seat has no places, so its last event says how it went. */
export function showResult(view, game, table, { events, scene }, { places, scores, forfeited, replay_url }, undo) {
  const { order } = view;
  const place = places[order.seat];
  const winners = view.players.filter((_, seat) => places[seat] === 1).map(({ name }) => name);
  let title = `${winners.join(" and ")} ${winners.length > 1 ? "share first place" : "wins"}`;
  if (place === 1) title = winners.length > 1 ? "You share first place" : "You win!";
  if (places.length === 1) title = events.at(-1)?.text ?? "The game is over";
  const problem = Object.assign(element("p", "notice"), { hidden: true, role: "alert" });
  const again = () => openTable({ ...order, seat: (order.seat + 1) % places.length }, problem);
  const choices = [button(places.length > 1 ? "Rematch" : "New deal", again, "primary"), link("Watch the replay", replay_url), link("New table", `/play/${order.game}`)];
  if (undo) choices.push(button("Undo the last move", () => (sheet.close(), undo())));
  const notes = [
    outcomeOf(scene, events),
    ...forfeited.map((seat) => `${view.players[seat].name} forfeited, and so is last whatever its score. The house played on in its seat.`),
    game.about_score && `Score: ${game.about_score}`,
  ].filter(Boolean);
  const body = [...scoreboard(view, scores, places, forfeited), ...notes.map((note) => element("small", "", note)), ...(places.length > 1 ? [recap(events, table)] : []), problem];
  return show(title, body, "See the table", choices);
}

export function showGraduation({ order }, text) {
  const choices = [link("Play a real game", `/play/${order.game}`, "primary"), link("Read the rules", `/rules/${order.game}`)];
  return show("Tutorial complete", [element("p", "", text)], "See the table", choices);
}

export async function showReasons(url, name) {
  try {
    const { move, votes } = await api(url);
    const most = Math.max(...votes.map((vote) => vote.weight)) || 1;
    const rows = votes.map((vote) => {
      const bar = Object.assign(element("meter"), { max: most, value: vote.weight });
      const said = element("span", "", element("b", "", vote.behaviour), `: ${vote.move}`);
      return element("li", vote.move === move ? "own" : "", said, bar, String(Number(vote.weight.toFixed(3))), element("small", "dim", vote.summary));
    });
    const rule = element("p", "dim", "Each line weighs one move, and the move with the highest total is played.");
    show(`${name}: ${move}`, [rule, element("ul", "votes", ...rows)], "Close");
  } catch (error) {
    if (error.status !== 409) return show("No reasons", [element("p", "", sentence(error.message))], "Close");
    const warning = element("p", "", `The reasons name moves that ${name} did not make, so they show some of its cards. Once the round is over they spoil nothing.`);
    show("This is a peek", [warning], "Not now", [button("Show me anyway", () => showReasons(`${url}&peek=true`, name), "primary")]);
  }
}
