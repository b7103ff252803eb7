// Small helpers for the other modules.

/** Strings among the children become text, never markup. */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function setIcon(button, name) {
  const { href } = button.querySelector("use");
  href.baseVal = href.baseVal.replace(/\w+$/, name);
}

export async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers offer the clipboard only over HTTPS and on loopback.
    prompt("Copy this:", text);
    return;
  }
  setIcon(button, "done");
  setTimeout(() => setIcon(button, "copy"), 1500);
}

/** The answer's JSON. A refusal throws an Error with the arena's reason and `status`, which is 0 for no answer. */
export async function api(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw Object.assign(new Error("the arena is not answering"), { status: 0 });
  });
  const body = await response.json().catch(() => null);
  if (response.ok && (body || response.status === 204)) return body;
  // An answer that was cut short is no answer.
  const status = response.ok ? 0 : response.status;
  throw Object.assign(new Error(body?.detail ?? "the arena is not answering"), { status });
}
