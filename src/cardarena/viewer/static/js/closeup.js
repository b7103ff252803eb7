// Shows a crowded pile's cards side by side, large enough to read.

import { guardAgainstSlips } from "./slips.js";
import { element } from "./ui.js";

/** `cards` are { face, url, copies }, where `face` is one of the game's cards. */
export function showCloseup(title, cards) {
  const rows = cards.map(({ face, url, copies }) => {
    const picture = Object.assign(element("img"), { src: url, alt: "" });
    const name = face.name[0].toUpperCase() + face.name.slice(1) + (copies > 1 ? ` ×${copies}` : "");
    return element("li", "", picture, element("div", "", element("b", "", name), element("small", "dim", face.ability)));
  });
  const close = Object.assign(element("button", "primary", "Close"), { autofocus: true });
  const dialog = element("dialog", "closeup", element("h2", "", title), element("ul", "", ...rows), element("div", "choices", close));
  dialog.ariaLabel = title;
  dialog.addEventListener("click", () => (dialog.close(), guardAgainstSlips()));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
