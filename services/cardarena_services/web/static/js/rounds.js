// A bot's costliest and best rounds. Finding them replays its tables, so they are fetched once.

import { api, element } from "./ui.js";

const panel = document.getElementById("rounds");
const setup = JSON.parse(panel.dataset.setup);
const found = await api(setup.from).catch(() => null);

function row({ match, table, seat, round, step, score }) {
  const points = element("b", "", `${score > 0 ? "+" : ""}${score.toLocaleString("en").replace("-", "−")} ${setup.unit}`);
  const link = element("a", "spread", element("span", "", points, ` in ${setup.round} ${round}`), element("small", "dim", `table ${table} of match ${match}`));
  link.href = `/matches/${match}/tables/${table}?seat=${seat}&step=${step}`;
  return element("li", "", link);
}

if (found?.searched) {
  for (const kind of ["worst", "best"]) document.getElementById(kind).append(...found[kind].map(row));
  panel.lastElementChild.textContent = `Of its last ${found.searched.toLocaleString("en")} ${setup.round}s.`;
  panel.hidden = false;
}
