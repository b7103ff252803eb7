// Watching a ladder: goes on to a table only once there is one, however long the arena is away.

const RETRY_MS = 2000;

/** `address` is a ladder's /watch, which redirects to a table if it has one. */
export async function watchNext(address, stillWanted = () => true) {
  while (stillWanted()) {
    const answer = await fetch(address, { signal: AbortSignal.timeout(15000) }).catch(() => null);
    // The page there says why it is refused, as when the results have been hidden.
    if ([401, 403, 404].includes(answer?.status)) return location.replace(address);
    document.getElementById("offline").hidden = Boolean(answer?.ok);
    if (answer?.ok && answer.redirected && stillWanted()) return location.replace(answer.url);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

if (document.getElementById("waiting")) watchNext(location.href);
