// Draws any game's Scene (proto/cardarena/v1/scene.proto) with real cards. It needs
// css/table.css, and knows no game's rules.

import { showCloseup } from "./closeup.js";
import { HIDDEN, fly, trace } from "./flights.js";
import { element } from "./ui.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const SMALLEST_FIT = 0.6;
const MARKERS = { D: "The dealer’s button", SB: "Small blind", BB: "Big blind" };

export class Table {
  #root;
  #game;
  #faces;
  #zones = new Map();
  /** Each card on the table: { zone, index, code, spot, image }. */
  #cards = [];
  #fit = 1;
  #unfolded = false;

  /**
   * `game` is what /api/v1/games/NAME gives, with `picture(style, code)` where there is no server. `names` and `avatars` go by seat. The seat
   * `viewer` is drawn nearest, and play passes to its left. Changes show at the next draw.
   */
  constructor(root, { game, names, avatars = [], viewer = null, style = game.card_styles[0] }) {
    this.#root = root;
    this.#game = game;
    this.#faces = new Map(game.cards.map((card) => [card.code, card]));
    Object.assign(this, { names, avatars, viewer, style });
    root.classList.add("table");
    new ResizeObserver(() => this.#shrinkToFit(1)).observe(root);
    // Settled at the press, as by the click a move may have been made.
    let wanted;
    root.addEventListener("pointerdown", ({ target }) => (wanted = !target.closest(".playable, .target") && target.closest(".pile.shown")));
    root.addEventListener("click", ({ target, detail }) => {
      const pile = detail ? wanted : target.closest(".pile.shown");
      if (pile && pile.contains(target)) this.#showCloseup(pile);
    });
  }

  /** The element of a zone, which has data-zone. */
  zone(id) {
    return this.#zones.get(id);
  }

  /** The element that holds a card, or an empty slot. It has data-zone, -index and -code. */
  spot(zoneId, index) {
    return this.zone(zoneId)?.querySelector(".cards").children[index];
  }

  seat(number) {
    return this.#root.querySelector(`[data-seat="${number}"]`);
  }

  /** Fetches every face, so that none is blank when it turns up. One at a time, to delay no move. */
  async preload() {
    if (this.#game.picture) return;
    for (const code of this.#faces.keys()) await fetch(this.url(code), { priority: "low" }).then((answer) => answer.blob(), () => null);
  }

  /** The address of a card's picture. */
  url(code) {
    return this.#game.picture?.(this.style, code) ?? `/cards/${this.#game.name}/${this.style}/${encodeURIComponent(code)}.svg`;
  }

  /**
   * Cards travel from where they last lay. Resolves when they have landed. `chain` lists events
   * ({ cards, journeys }) whose cards move one after another, `beatMs` apart.
   */
  async draw(scene, { durationMs = 0, chain = [], beatMs = durationMs, dealt = false } = {}) {
    const moving = durationMs > 0 && !stillness.matches;
    const before = dealt ? [] : this.#cards;
    if (moving) this.#measure(before);
    this.#cards = [];
    this.#zones = new Map();
    const felt = this.#felt(scene);
    const origins = trace(before, this.#cards, chain);
    for (const card of this.#cards) this.#face(card, origins.get(card));
    this.#root.replaceChildren(felt);
    // Within a round cards only shrink, so that the table does not jump about.
    this.#shrinkToFit(dealt ? 1 : this.#fit);
    if (!moving) return;
    this.#measure(this.#cards);
    const middle = this.#box(felt.querySelector(".middle"));
    const flights = fly({ felt, middle, before, now: this.#cards, origins, chain, durationMs, beatMs });
    await Promise.allSettled(flights.map((flight) => flight.finished));
  }

  /** Where the page limits the table's height. If even the smallest cards overflow, the nearest stay in view. */
  #shrinkToFit(from) {
    const root = this.#root;
    for (this.#fit = from; ; this.#fit -= 0.04) {
      root.style.setProperty("--fit", this.#fit);
      if (root.scrollHeight <= root.clientHeight + 1 || this.#fit <= SMALLEST_FIT) break;
    }
    root.scrollTop = root.querySelector(".solo") ? 0 : root.scrollHeight;
  }

  #showCloseup(pile) {
    const owner = pile.closest(".seat")?.ariaLabel;
    const tops = [...pile.querySelectorAll(".spot:not(.under)")].filter(({ dataset }) => dataset.code !== HIDDEN);
    const cards = tops.map(({ dataset: { code, copies = 1 } }) => ({ face: this.#faces.get(code), url: this.url(code), copies }));
    showCloseup(owner ? `${owner}: ${pile.ariaLabel}` : pile.ariaLabel, cards);
  }

  #felt(scene) {
    const count = scene.seats.length;
    const [near, ...others] = scene.seats.map((_, at) => this.#seat(scene, ((this.viewer ?? 0) + at) % count));
    const middle = element("div", "middle", facts(scene.facts), ...this.#rows(scene, undefined), ...pots(scene.pots), ...scene.texts.map((each) => this.#text(each, scene.zones.length > 0)));
    near.classList.add("near");
    if (scene.ring) return ring(scene, near, others, middle);
    const sides = others.length > 2 ? [others.shift(), others.pop()] : [];
    sides[0]?.classList.add("left");
    sides[1]?.classList.add("right");
    const far = count > 1 ? [element("div", "far", ...others)] : [];
    return element("div", count > 1 ? "felt" : "felt solo", ...far, ...sides, middle, near);
  }

  /** Beside cards it is `folded` away, until it is opened. */
  #text({ label, value }, folded) {
    const lines = Object.assign(element("pre", "", value), { tabIndex: 0 });
    if (!folded) return element("figure", "text", element("figcaption", "", label), lines);
    const made = Object.assign(element("details", "text", element("summary", "", label), lines), { open: this.#unfolded });
    made.addEventListener("toggle", () => (this.#unfolded = made.open));
    return made;
  }

  #seat(scene, number) {
    const panel = scene.seats[number];
    const plate = element("div", "plate", element("b", "", ...breakable(this.names[number])), facts(panel.facts));
    if (this.avatars[number]) plate.prepend(Object.assign(element("img", "avatar"), { src: this.avatars[number], alt: "" }));
    const rows = this.#rows(scene, number);
    // Row 0 lies towards the middle, and the name at the table's edge.
    const parts = scene.ring || number === (this.viewer ?? 0) ? [...rows, plate] : [plate, ...rows.reverse()];
    const seat = element("section", "seat", ...parts);
    if (scene.ring || panel.status) seat.append(element("div", "status", panel.status));
    if (scene.ring || panel.stake || panel.markers.length) seat.append(stake(panel));
    for (const state of ["active", "out", "winner"]) seat.classList.toggle(state, panel[state]);
    seat.dataset.seat = number;
    seat.ariaLabel = this.names[number];
    return seat;
  }

  #rows(scene, seat) {
    const own = scene.zones.filter((zone) => zone.seat === seat);
    const rows = [...new Set(own.map((zone) => zone.row))].sort((a, b) => a - b);
    return rows.map((row) => {
      const zones = own.filter((zone) => zone.row === row);
      const labelled = (seat === undefined && !scene.ring) || zones.length > 1;
      return element("div", "zones", ...zones.map((zone) => this.#zone(zone, labelled)));
    });
  }

  #zone(zone, labelled) {
    const layout = zone.layout.replace("LAYOUT_", "").toLowerCase();
    const spots = zone.cards.map((code, index) => {
      const spot = element("div", code ? "spot" : "spot vacant");
      spot.classList.toggle("marked", zone.marked.includes(index));
      Object.assign(spot.dataset, { zone: zone.id, index, code });
      if (code) this.#cards.push({ zone: zone.id, index, code, spot });
      return spot;
    });
    const made = element("div", `zone ${layout}`, element("div", "cards", ...spots));
    const isPile = layout === "fan" && (labelled || zone.seat !== (this.viewer ?? 0));
    const shown = isPile && zone.cards.some((code) => code !== HIDDEN);
    if (layout === "fan") made.classList.add(isPile ? "pile" : "hand");
    if (isPile) squareUp(spots);
    made.classList.toggle("shown", shown);
    const size = (isPile || layout === "stack") && spots.length ? ` ${spots.length}` : "";
    if (labelled) made.append(element(shown ? "button" : "div", "label", zone.label + size));
    made.dataset.zone = zone.id;
    made.role = "group";
    made.ariaLabel = zone.label;
    this.#zones.set(zone.id, made);
    return made;
  }

  /** A card keeps its image from scene to scene, so that it never flickers. */
  #face(card, origin) {
    const url = this.url(card.code);
    card.image = origin?.image;
    if (card.image?.getAttribute("src") !== url) {
      const face = this.#faces.get(card.code);
      card.image = Object.assign(element("img", "card"), { src: url, draggable: false });
      card.image.alt = face?.name ?? "face down";
      if (face) card.image.title = face.ability ? `${face.name}: ${face.ability}` : face.name;
    }
    for (const flight of card.image.getAnimations()) flight.cancel();
    card.image.style.cssText = "";
    card.spot.append(card.image);
  }

  #measure(cards) {
    for (const card of cards) card.box = this.#box(card.image);
  }

  #box(part) {
    const table = this.#root.getBoundingClientRect();
    const { x, y, width, height } = part.getBoundingClientRect();
    return { x: x - table.x, y: y - table.y + this.#root.scrollTop, width, height };
  }
}

/** Where a round was won with cards on show: what each winner took, and with what. Otherwise null. */
export function outcomeOf(scene, events) {
  if (!scene.zones.some((zone) => zone.marked.length)) return null;
  const paid = events.slice(events.findLastIndex(({ seat, cards }) => cards?.length || !scene.seats[seat]?.winner) + 1);
  const told = paid.map(({ seat, text }, at) => (paid.findIndex((each) => each.seat === seat) === at ? `${text.slice(0, -1)} (${scene.seats[seat].status}).` : text));
  return told.join(" ") || null;
}

/** Seats round an oval, clockwise from the nearest. */
function ring(scene, near, others, middle) {
  const each = [0, 0, 1, 1, 1, 2, 2, 3, 3][others.length] ?? Math.floor(others.length / 3);
  const left = element("div", "left", ...others.splice(0, each).reverse());
  const right = element("div", "right", ...others.splice(others.length - each));
  const felt = element("div", "felt ring", element("div", "far", ...others), left, right, middle, near);
  felt.dataset.sides = each;
  felt.classList.toggle("decided", scene.zones.some((zone) => zone.marked.length));
  return felt;
}

function stake({ markers, stake, winner }) {
  const tokens = markers.map((marker) => Object.assign(element("span", "marker", marker), { title: MARKERS[marker] ?? "" }));
  for (const token of tokens) token.dataset.marker = token.textContent;
  const chips = stake ? [element("span", "chips", `${winner ? "+" : ""}${stake.toLocaleString("en")}`)] : [];
  return element("div", "stake", ...tokens, ...chips);
}

function pots(list) {
  return list.length ? [Object.assign(facts(list), { className: "facts pots" })] : [];
}

/** Like cards lie on each other, and the top one tells how many there are. */
function squareUp(spots) {
  let copies = 1;
  for (const [at, spot] of spots.entries()) {
    const under = spot.dataset.code === spots[at + 1]?.dataset.code;
    spot.classList.toggle("under", under);
    if (!under && copies > 1) spot.dataset.copies = copies;
    copies = under ? copies + 1 : 1;
  }
}

/** A name such as owner/bot wraps at its joint. */
function breakable(name) {
  return name.split(/(?<=[:/])/).flatMap((part) => [part, element("wbr")]);
}

function facts(list) {
  const each = list.map(({ label, value }) => element("div", "", element("small", "", `${label} `), element("span", "", value)));
  return element("div", "facts", ...each);
}
