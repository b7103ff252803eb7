// The list of games, and of the tables that this browser has left open.

import { element } from "../ui.js";
import { noteTable, offerTutorials, recall } from "./tables.js";

const unfinished = document.getElementById("unfinished");

offerTutorials();
for (const [id, { title }] of Object.entries(recall("tables", {}))) {
  const back = Object.assign(element("a", "button", "Return"), { href: `/play/tables/${id}` });
  const leave = element("button", "plain", "Leave");
  const row = element("li", "", element("b", "", title), back, leave);
  leave.addEventListener("click", async () => {
    await fetch(`/api/v1/play/tables/${id}`, { method: "DELETE" });
    noteTable(id);
    row.remove();
    unfinished.hidden = !unfinished.querySelector("li");
  });
  unfinished.querySelector("ul").append(row);
  unfinished.hidden = false;
}
