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

/** Goes to the new table, or says why not in `problem`. */
export async function openTable(order, problem = document.getElementById("problem")) {
  try {
    const { id } = await post("/api/v1/play/tables", order);
    location.assign(`/play/tables/${id}`);
  } catch (error) {
    problem.textContent = error.status ? sentence(error.message) : "The arena is not answering.";
    problem.hidden = false;
  }
}

export function offerTutorials() {
  for (const button of document.querySelectorAll("[data-learn]")) {
    button.addEventListener("click", () => openTable({ game: button.dataset.learn, tutorial: true, you: recall("you", {}) }));
  }
}
