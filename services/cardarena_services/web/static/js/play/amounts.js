// The input for an action with an amount, such as a bid or a raise.

import { element } from "../ui.js";

/** A number, a slider and a button. `settle` is given an action such as "raise:40". */
export function amountForm({ action, least, most }, settle) {
  const verb = action.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  const input = (type, ariaLabel) => Object.assign(element("input"), { type, min: least, max: most, value: least, ariaLabel });
  const number = Object.assign(input("number", `${verb}: an amount from ${least} to ${most}`), { required: true, inputMode: "numeric" });
  const slider = input("range", `${verb}: slide from ${least} to ${most}`);
  number.addEventListener("input", () => (slider.value = number.value));
  number.addEventListener("focus", () => number.select());
  slider.addEventListener("input", () => (number.value = slider.value));
  const form = element("form", "amount", slider, number, element("button", "primary", verb));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    settle(`${action}:${number.valueAsNumber}`);
  });
  return form;
}
