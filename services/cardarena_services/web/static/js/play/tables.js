// Opening tables, and what this browser remembers of them and of its player.

import { api } from "../ui.js";

export function recall(name, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`play.${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  localStorage.setItem(`play.${name}`, JSON.stringify(value));
}

/** Notes how far an open table has been watched. Without `note`, forgets it. */
export function noteTable(id, note) {
  remember("tables", { ...recall("tables", {}), [id]: note });
}

export function avatarUrl(avatar) {
  return `/static/avatars/${avatar}.svg`;
}

export function sentence(text) {
  return text[0].toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

export function post(url, body) {
  return api(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

let opening = false;
// The browser may keep this page as it was left, for its Back button.
addEventListener("pageshow", () => (opening = false));

/** Goes to the new table, or says why not in `problem`. A second press opens no second table. */
export async function openTable(order, problem = document.getElementById("problem")) {
  if (opening) return;
  opening = true;
  try {
    const { id } = await post("/api/v1/play/tables", order);
    location.assign(`/play/tables/${id}`);
  } catch (error) {
    opening = false;
    report(error, problem);
  }
}

/** Asks first, as it cannot be undone. Resolves with whether the table is gone. */
export async function leaveTable(id, problem) {
  if (!confirm("Leave this table? The game cannot be taken up again.")) return false;
  try {
    await api(`/api/v1/play/tables/${id}`, { method: "DELETE" });
  } catch (error) {
    if (![403, 404].includes(error.status)) return report(error, problem);
  }
  noteTable(id);
  return true;
}

function report(error, problem) {
  Object.assign(problem, { textContent: sentence(error.message), hidden: false }).scrollIntoView({ block: "nearest" });
}

export function offerTutorials() {
  for (const button of document.querySelectorAll("[data-learn]")) {
    button.addEventListener("click", () => openTable({ game: button.dataset.learn, tutorial: true, you: recall("you", {}) }));
  }
}
