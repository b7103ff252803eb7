// Draws any game's Scene (proto/cardarena/v1/scene.proto) with real cards. It needs
// css/table.css, and knows no game's rules.

import { element } from "./ui.js";

const HIDDEN = "?";
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Table {
  #root;
  #game;
  #faces;
  #zones = new Map();
  /** Each card on the table: { zone, index, code, spot, image }. */
  #cards = [];

  /**
   * `game` is what /api/v1/games/NAME gives, and `names` goes by seat. The seat `viewer` is
   * drawn nearest, and play passes to its left. Changes to these fields show at the next draw.
   */
  constructor(root, { game, names, viewer = null, style = game.card_styles[0] }) {
    this.#root = root;
    this.#game = game;
    this.#faces = new Map(game.cards.map((card) => [card.code, card]));
    Object.assign(this, { names, viewer, style });
    root.classList.add("table");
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

  /** Fetches every face, so that none is blank when it first turns up. */
  preload() {
    for (const code of [HIDDEN, ...this.#faces.keys()]) new Image().src = this.#url(code);
  }

  /** Cards travel from where they last lay. Resolves when they have landed. */
  async draw(scene, { durationMs = 0 } = {}) {
    const moving = durationMs > 0 && !stillness.matches;
    const before = this.#cards;
    if (moving) this.#measure(before);
    this.#cards = [];
    this.#zones = new Map();
    const felt = this.#felt(scene);
    const origins = trace(before, this.#cards);
    for (const card of this.#cards) this.#face(card, origins.get(card));
    this.#root.replaceChildren(felt);
    if (!moving) return;
    this.#measure(this.#cards);
    const flights = this.#cards.map((card) => fly(card, origins.get(card), durationMs));
    await Promise.allSettled(flights.map((flight) => flight?.finished));
  }

  #felt(scene) {
    const count = scene.seats.length;
    const [near, ...others] = scene.seats.map((_, at) => this.#seat(scene, ((this.viewer ?? 0) + at) % count));
    const sides = others.length > 2 ? [others.shift(), others.pop()] : [];
    near.classList.add("near");
    sides[0]?.classList.add("left");
    sides[1]?.classList.add("right");
    const far = count > 1 ? [element("div", "far", ...others)] : [];
    const middle = element("div", "middle", facts(scene.facts), ...this.#rows(scene, undefined));
    return element("div", count > 1 ? "felt" : "felt solo", ...far, ...sides, middle, near);
  }

  #seat(scene, number) {
    const panel = scene.seats[number];
    const plate = element("div", "plate", element("b", "", this.names[number]), facts(panel.facts));
    const rows = this.#rows(scene, number);
    // Row 0 lies towards the middle, and the name at the table's edge.
    const parts = number === (this.viewer ?? 0) ? [...rows, plate] : [plate, ...rows.reverse()];
    const seat = element("section", panel.active ? "seat active" : "seat", ...parts);
    seat.dataset.seat = number;
    seat.ariaLabel = this.names[number];
    return seat;
  }

  #rows(scene, seat) {
    const own = scene.zones.filter((zone) => zone.seat === seat);
    const rows = [...new Set(own.map((zone) => zone.row))].sort((a, b) => a - b);
    return rows.map((row) => {
      const zones = own.filter((zone) => zone.row === row);
      const labelled = seat === undefined || zones.length > 1;
      return element("div", "zones", ...zones.map((zone) => this.#zone(zone, labelled)));
    });
  }

  #zone(zone, labelled) {
    const layout = zone.layout.replace("LAYOUT_", "").toLowerCase();
    const spots = zone.cards.map((code, index) => {
      const spot = element("div", code ? "spot" : "spot vacant");
      Object.assign(spot.dataset, { zone: zone.id, index, code });
      if (code) this.#cards.push({ zone: zone.id, index, code, spot });
      return spot;
    });
    const made = element("div", `zone ${layout}`, element("div", "cards", ...spots));
    const size = layout === "stack" && spots.length ? ` ${spots.length}` : "";
    if (labelled) made.append(element("div", "label", zone.label + size));
    made.dataset.zone = zone.id;
    made.role = "group";
    made.ariaLabel = zone.label;
    this.#zones.set(zone.id, made);
    return made;
  }

  /** A card keeps its image from scene to scene, so that it never flickers. */
  #face(card, origin) {
    const url = this.#url(card.code);
    card.image = origin?.image;
    if (card.image?.getAttribute("src") !== url) {
      const face = this.#faces.get(card.code);
      card.image = Object.assign(element("img", "card"), { src: url, draggable: false });
      card.image.alt = face?.name ?? "face down";
      if (face) card.image.title = face.ability ? `${face.name}: ${face.ability}` : face.name;
    }
    for (const flight of card.image.getAnimations()) flight.cancel();
    card.spot.append(card.image);
  }

  #measure(cards) {
    const table = this.#root.getBoundingClientRect();
    for (const card of cards) {
      const { x, y, width } = card.image.getBoundingClientRect();
      card.box = { x: x - table.x, y: y - table.y, width };
    }
  }

  #url(code) {
    return `/cards/${this.#game.name}/${this.style}/${encodeURIComponent(code)}.svg`;
  }
}

function facts(list) {
  const each = list.map(({ label, value }) => element("div", "", `${label} `, element("span", "", value)));
  return element("div", "facts", ...each);
}

// Scenes do not say which card is which, so the likeliest readings are tried first.
const READINGS = [
  (a, b) => a.code === b.code && a.zone === b.zone && a.index === b.index,
  (a, b) => a.code === b.code && a.zone === b.zone,
  (a, b) => a.code === b.code && a.code !== HIDDEN,
  (a, b) => turned(a, b) && a.zone === b.zone && a.index === b.index,
  (a, b) => turned(a, b) && a.zone !== b.zone,
  (a, b) => a.code === b.code,
];

function turned(a, b) {
  return (a.code === HIDDEN) !== (b.code === HIDDEN);
}

/** For each card now, the card of the scene before that it was. */
function trace(before, now) {
  const origins = new Map();
  const unclaimed = [...before];
  for (const fits of READINGS) {
    for (const card of now) {
      const at = origins.has(card) ? -1 : unclaimed.findIndex((old) => fits(old, card));
      if (at >= 0) origins.set(card, unclaimed.splice(at, 1)[0]);
    }
  }
  return origins;
}

function fly(card, origin, duration) {
  const timing = { duration, easing: "cubic-bezier(0.3, 0, 0.2, 1)" };
  if (!origin) return card.image.animate({ opacity: [0, 1] }, timing);
  const [x, y] = [origin.box.x - card.box.x, origin.box.y - card.box.y];
  if (Math.hypot(x, y) < 1) {
    return origin.code === card.code ? null : card.image.animate({ scale: ["0 1", "1 1"] }, timing);
  }
  const aloft = origin.zone === card.zone ? {} : { zIndex: [2, 2], visibility: ["visible", "visible"] };
  const transform = [`translate(${x}px, ${y}px) scale(${origin.box.width / card.box.width})`, "none"];
  return card.image.animate({ transform, transformOrigin: ["0 0", "0 0"], ...aloft }, timing);
}
