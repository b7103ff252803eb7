// What every page has: the theme switch, copy buttons, times and live parts.

import { keepFresh } from "./live.js";
import { keepTime } from "./times.js";
import { copy } from "./ui.js";

const root = document.documentElement;

document.getElementById("theme").addEventListener("click", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.dataset.theme);
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => copy(button.previousElementSibling.textContent, button));
}

const tab = document.querySelector(".tabs [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - 80;

// A page that answers a form cannot be asked for again, so Back and Reload go to where it came from.
const cameFrom = document.querySelector("[data-history]")?.dataset.history;
if (cameFrom) history.replaceState(null, "", cameFrom);

keepTime();
keepFresh();
