// Lets a person make a move by click, drag or keyboard.

import { guardAgainstSlips } from "../slips.js";
import { element } from "../ui.js";
import { AmountControl } from "./amounts.js";
import { Picking } from "./picking.js";
import { sound } from "./sounds.js";

const DRAG_PIXELS = 7;
const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

const spotOf = ({ dataset }) => ({ zone: dataset.zone, index: Number(dataset.index) });

/** Buttons that all start with the same long phrase keep only its last word: "To a free cell". */
function briefly({ label }, offered) {
  const words = label.split(" ");
  const shared = words.findIndex((word, at) => offered.some((other) => other.label.split(" ")[at] !== word));
  return shared < 4 ? label : words.slice(shared - 1).join(" ").replace(/^./, (first) => first.toUpperCase());
}

export class Controls {
  #root;
  #buttons;
  #table;
  #refuse;
  #picking = null;
  #amounts = [];
  #resolve;
  #suggested = null;
  #drag = null;
  #keyboard = false;

  /** `refuse(codes, onto)` is told of cards that make no move, by code if they are the person's to play. */
  constructor(root, buttons, table, refuse) {
    [this.#root, this.#buttons, this.#table, this.#refuse] = [root, buttons, table, refuse];
    root.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#pull(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", () => this.#endDrag());
    document.addEventListener("keydown", (event) => this.#key(event));
  }

  /** Resolves with the action of one of `moves`, or with whatever `settle` is given. */
  choose(scene, moves) {
    this.#amounts = scene.amounts.flatMap((range, at) => {
      const usual = moves.filter((move) => move.action.startsWith(`${range.action}:`));
      return usual.length > 1 ? [new AmountControl(range, scene.amount_labels[at], usual, (action) => this.settle(action))] : [];
    });
    const presets = this.#amounts.flatMap((control) => control.presets);
    this.#picking = new Picking(scene, moves.filter((move) => !presets.includes(move)), this.#table.viewer);
    this.#suggested = null;
    // A drop that never reached the arena has left its cards astray.
    for (const image of this.#root.querySelectorAll(".spot > .card")) image.style.cssText = "";
    this.show();
    if (this.#keyboard) (this.#stops()[0] ?? this.#buttons.firstChild)?.focus({ preventScroll: true });
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  settle(action) {
    if (!this.#picking) return;
    this.#picking = this.#drag = null;
    this.show();
    guardAgainstSlips();
    this.#resolve(action);
  }

  /** Points at a move's cards, target and button. */
  suggest(action) {
    this.#suggested = this.#picking?.moves.find((move) => move.action === action);
    this.show();
    if (this.#suggested || !this.#picking) return this.#suggested;
    return this.#amounts.find((control) => control.takes(action))?.suggest(action);
  }

  /** Marks what can be done now. Call it again if the table is redrawn. */
  show() {
    const picking = this.#picking;
    const suggested = picking && this.#suggested;
    const offered = picking?.offered() ?? [];
    for (const part of this.#root.querySelectorAll(".spot:not(.vacant, .under)")) {
      const spot = spotOf(part);
      const [picked, playable] = [Boolean(picking?.has(spot)), Boolean(picking?.joins(spot))];
      part.classList.toggle("picked", picked);
      part.classList.toggle("playable", playable);
      part.classList.toggle("idle", Boolean(picking) && !playable && part.matches(".hand *"));
      const standsFor = (each) => (part.closest(".pile") ? picking.code(each) === part.dataset.code : each.index === spot.index);
      part.classList.toggle("suggested", Boolean(suggested?.cards.some((each) => each.zone === spot.zone && standsFor(each))));
      Object.assign(part, { role: playable ? "button" : null, ariaPressed: playable ? picked : null });
      if (playable) part.tabIndex = 0;
      else part.removeAttribute("tabindex");
    }
    for (const zone of this.#root.querySelectorAll(".zone")) {
      zone.classList.toggle("target", offered.some((move) => move.target === zone.dataset.zone));
      zone.classList.toggle("suggested", suggested?.target === zone.dataset.zone && !picking.quick);
    }
    this.#buttons.replaceChildren(...offered.map((move, at) => this.#button(move, at)));
    if (picking?.picked.length) {
      const back = element("button", "plain", "Put back ", element("kbd", "", "Esc"));
      back.addEventListener("click", () => this.#putBack());
      this.#buttons.append(back);
    } else if (picking) {
      this.#buttons.append(...this.#amounts.map((control, at) => control.numbered(offered.length + at + 1)));
    }
  }

  #button(move, at) {
    const sole = this.#picking.picked.length && this.#picking.offered().length === 1;
    const button = element("button", sole ? "primary" : "", `${briefly(move, this.#picking.offered())} `, element("kbd", "", sole ? "Enter" : at + 1));
    button.classList.toggle("suggested", move === this.#suggested);
    button.dataset.action = move.action;
    button.addEventListener("click", () => this.settle(move.action));
    return button;
  }

  #putBack() {
    this.#picking.picked = [];
    this.show();
    guardAgainstSlips();
  }

  #tap(part, byFinger = false) {
    const [picking, spot] = [this.#picking, spotOf(part)];
    const again = picking.has(spot);
    // A pile that offers no move opens, to be read.
    if (!again && !picking.pick(spot)) return part.closest(".pile.shown") || this.#refuseCards([spot]);
    // A finger cannot point without pressing, and may miss among cards that overlap.
    const reading = byFinger && !again && part.closest(".fan");
    if (picking.quick && !reading && picking.offered().length === 1) return this.settle(picking.offered()[0].action);
    if (again) picking.unpick(spot);
    sound("pick");
    this.show();
  }

  #refuseCards(spots, onto = "") {
    const picking = this.#picking;
    const own = this.#table.names.length === 1 || spots.every(({ zone }) => picking.isOwn(zone));
    const codes = spots.length > 1 ? spots.toSorted((a, b) => a.index - b.index).map((spot) => picking.code(spot)) : picking.codesAt(spots[0]);
    this.#refuse(own ? codes : [], onto);
  }

  #movesOnto(zone) {
    return this.#picking.picked.length ? this.#picking.offered().filter((move) => move.target === zone) : [];
  }

  #press(event) {
    this.#keyboard = false;
    if (!this.#picking || event.button) return;
    const part = event.target.closest(".spot:not(.vacant, .under)");
    this.#drag = { part, zone: event.target.closest(".zone")?.dataset.zone, x: event.pageX, y: event.pageY, images: null };
  }

  #pull(event) {
    const drag = this.#drag;
    if (!drag?.part) return;
    const [x, y] = [event.pageX - drag.x, event.pageY - drag.y];
    if (!drag.images) {
      if (Math.hypot(x, y) < DRAG_PIXELS || !this.#picking.pick(spotOf(drag.part))) return;
      this.show();
      drag.images = this.#picking.picked.map(({ zone, index }) => this.#table.spot(zone, index).firstChild);
    }
    for (const image of drag.images) Object.assign(image.style, { translate: `${x}px ${y}px`, zIndex: 5, pointerEvents: "none" });
  }

  #release(event) {
    const drag = this.#drag;
    if (!drag) return;
    if (drag.images) return this.#drop(drag, document.elementFromPoint(event.clientX, event.clientY));
    this.#drag = null;
    // A click among the person's own cards is always a pick, never a drop.
    const onto = drag.zone && !this.#picking.isOwn(drag.zone) ? this.#movesOnto(drag.zone) : [];
    if (onto.length === 1) this.settle(onto[0].action);
    else if (drag.part) this.#tap(drag.part, event.pointerType === "touch");
    // New buttons may have grown up under the finger, whose click is still to come.
    if (this.#buttons.contains(document.elementFromPoint(event.clientX, event.clientY))) guardAgainstSlips();
  }

  #drop(drag, under) {
    const zone = under?.closest(".zone")?.dataset.zone;
    const offered = this.#picking.offered();
    // Where the cards have only one use, anywhere in the target's part of the table will do.
    const area = (part) => part?.closest(".seat, .middle");
    const near = offered.filter((move) => area(under) && area(under) !== area(drag.part) && area(under) === area(this.#table.zone(move.target)));
    const moves = this.#movesOnto(zone).length ? this.#movesOnto(zone) : near;
    if (moves.length === 1) return this.settle(moves[0].action);
    this.#endDrag();
    if (moves.length || zone === drag.zone) return;
    this.#refuseCards(this.#picking.picked, offered.length ? (zone ?? "nowhere") : "");
    this.#putBack();
  }

  #endDrag() {
    for (const image of this.#drag?.images ?? []) image.style.cssText = "";
    this.#drag = null;
  }

  #stops() {
    return [...this.#root.querySelectorAll(".playable"), ...this.#buttons.querySelectorAll(":scope > button, [type=number]")];
  }

  #key(event) {
    const picking = this.#picking;
    if (!picking || event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
    if (event.target.closest(".amount")) return;
    const card = event.target.closest(".playable");
    const offered = picking.offered();
    const confirms = event.key === "Enter" && picking.picked.length && !event.target.closest("button, a");
    if (event.key in ARROWS && event.target.id !== "log") {
      const stops = this.#stops();
      const at = stops.indexOf(event.target);
      stops.at(at < 0 ? 0 : (at + ARROWS[event.key]) % stops.length)?.focus();
    } else if (confirms && offered.length === 1) this.settle(offered[0].action);
    else if (confirms && !offered.length) this.#refuseCards(picking.picked);
    else if (card && [" ", "Enter"].includes(event.key)) this.#tap(card);
    else if (/^[1-9]$/.test(event.key) && offered[event.key - 1]) this.settle(offered[event.key - 1].action);
    else if (this.#amounts[event.key - 1 - offered.length]) this.#amounts[event.key - 1 - offered.length].focus();
    else if (event.key === "Escape") this.#putBack();
    else return;
    this.#keyboard = true;
    event.preventDefault();
  }
}
