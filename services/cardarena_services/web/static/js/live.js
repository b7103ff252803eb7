// Keeps each [data-live] element fresh from the page's own address, so that the server's
// templates are the only ones.

import { showTimes } from "./times.js";

const PERIOD_MS = 3000;
const NO_LONGER_SHOWN = [401, 403, 404];

export async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(15000) });
  if (!response.ok && !NO_LONGER_SHOWN.includes(response.status)) throw new Error(`the arena answered ${response.status}`);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const parts = [...document.querySelectorAll("[data-live]")];
  // The address now gives another page, as when results have been hidden or a token replaced.
  if (parts.length && !parts.some(({ id }) => fresh.getElementById(id))) return location.replace(response.url);
  showTimes(fresh);
  for (const part of parts) {
    const next = fresh.getElementById(part.id);
    if (next && !isSelected(part)) mend(part, next);
  }
}

export function keepFresh() {
  if (!document.querySelector("[data-live]")) return;
  setTimeout(async () => {
    if (!document.hidden) {
      const answered = await refresh().then(() => true, () => false);
      document.getElementById("offline").hidden = answered;
    }
    keepFresh();
  }, PERIOD_MS);
}

function isSelected(part) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(part, true);
}

/** Changes only what differs, which leaves focus and scrolling where they were. */
function mend(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || old.nodeType !== Node.ELEMENT_NODE) {
    old.replaceWith(fresh);
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  const [had, wanted] = [[...old.childNodes], [...fresh.childNodes]];
  wanted.forEach((child, at) => (had[at] ? mend(had[at], child) : old.append(child)));
  had.slice(wanted.length).forEach((child) => child.remove());
}
