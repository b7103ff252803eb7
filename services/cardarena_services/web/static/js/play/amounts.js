// The control for an action with an amount, such as a bid or a raise.

import { element } from "../ui.js";

const SLIDER_STEPS = 1000;

const amountOf = (action) => Number(action.split(":").at(-1));

/** A number, a slider, any preset sizes, and the button that makes the move. */
export class AmountControl {
  #range;
  #verb;
  #form;
  #number;
  #slider;
  #submit;
  #key = element("kbd");
  #sizes;

  /** `usual` is the action's listed moves. `settle` is given an action such as "raise:40". */
  constructor(range, label, usual, settle) {
    const { action, least, most } = (this.#range = range);
    const verb = (this.#verb = label ?? action.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()));
    /** The moves that are offered here, and so need no button of their own. */
    this.presets = usual.filter((move) => move.preset);
    this.#sizes = this.presets.map((move) => {
      const size = Object.assign(element("button", "", move.preset), { type: "button", title: move.label, value: amountOf(move.action) });
      size.addEventListener("click", () => this.#set(Number(size.value)));
      return size;
    });
    const number = (this.#number = element("input"));
    Object.assign(number, { type: "number", min: least, max: most, required: true, inputMode: "numeric", ariaLabel: `${verb}: an amount from ${least} to ${most}` });
    number.addEventListener("input", () => this.#show());
    number.addEventListener("focus", () => number.select());
    // Most bets are a small part of a stack, so a long range gives its low end more of the slider.
    this.#slider = Object.assign(element("input"), { type: "range", min: 0, max: Math.min(most - least, SLIDER_STEPS), ariaLabel: `${verb}: slide from ${least} to ${most}` });
    this.#slider.addEventListener("input", () => {
      number.value = least + Math.round((most - least) * (this.#slider.value / this.#slider.max) ** this.#curve);
      this.#show(false);
    });
    this.#submit = element("button", "primary");
    const sizes = this.#sizes.length ? [element("div", "presets", ...this.#sizes)] : [];
    this.#form = element("form", "amount", ...sizes, element("div", "setting", this.#slider, number), this.#submit);
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      settle(`${action}:${number.valueAsNumber}`);
    });
    this.#set(least);
  }

  /** Its element, marked with the key that reaches it. */
  numbered(key) {
    this.#key.textContent = key;
    return this.#form;
  }

  focus() {
    this.#number.focus();
  }

  takes(action) {
    return action.startsWith(`${this.#range.action}:`);
  }

  /** Sets it to that action, and points at its button. */
  suggest(action) {
    this.#set(amountOf(action));
    this.#submit.classList.add("suggested");
    return { label: `${this.#verb} ${amountOf(action)}` };
  }

  get #curve() {
    return this.#range.most - this.#range.least > 50 ? 2 : 1;
  }

  #set(amount) {
    this.#number.value = amount;
    this.#show();
  }

  #show(moveSlider = true) {
    const [{ least, most }, amount] = [this.#range, this.#number.valueAsNumber];
    const fits = this.#number.validity.valid;
    if (fits && moveSlider) this.#slider.value = this.#slider.max * ((amount - least) / (most - least)) ** (1 / this.#curve);
    this.#slider.ariaValueText = amount;
    for (const size of this.#sizes) size.ariaPressed = Number(size.value) === amount;
    this.#submit.classList.remove("suggested");
    this.#submit.replaceChildren(this.#verb, fits && this.#sizes.length ? ` ${amount.toLocaleString("en")} ` : " ", this.#key);
  }
}
