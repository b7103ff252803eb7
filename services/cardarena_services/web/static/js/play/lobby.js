// The list of games, and of the tables that this browser has left open.

import { api, element } from "../ui.js";
import { leaveTable, noteTable, offerTutorials, recall } from "./tables.js";

const unfinished = document.getElementById("unfinished");
const list = unfinished.querySelector("ul");

function describe({ rivals, step, dealtAt }) {
  const when = dealtAt && new Date(dealtAt).toLocaleString([], { weekday: "short", hour: "numeric", minute: "2-digit", second: "2-digit" });
  return [rivals && `against ${rivals}`, when && `dealt ${when}`, `${step} move${step === 1 ? "" : "s"} in`].filter(Boolean).join(" · ");
}

offerTutorials();
for (const [id, note] of Object.entries(recall("tables", {})).reverse()) {
  const back = Object.assign(element("a", "button", "Return"), { href: `/play/tables/${id}` });
  const leave = element("button", "plain", "Leave");
  const row = element("li", "", element("div", "", element("b", "", note.title), element("small", "dim", describe(note))), back, leave);
  const drop = () => {
    noteTable(id);
    row.remove();
    unfinished.hidden = !list.children.length;
  };
  leave.addEventListener("click", async () => (await leaveTable(id, document.getElementById("problem"))) && drop());
  // The arena clears idle tables away.
  api(`/api/v1/play/tables/${id}?first=${note.step + 1}`).catch(({ status }) => [403, 404].includes(status) && drop());
  list.append(row);
  unfinished.hidden = false;
}
