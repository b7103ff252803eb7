// Times in the reader's own zone: those shown, those counted down to, and those typed.

const local = new Intl.DateTimeFormat(undefined, {
  weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});
const twoDigits = (number) => String(number).padStart(2, "0");

function timeLeft(until) {
  const seconds = Math.ceil((new Date(until) - Date.now()) / 1000);
  if (seconds <= 0) return "closed";
  const days = Math.floor(seconds / 86400);
  const clock = [Math.floor(seconds / 3600) % 24, Math.floor(seconds / 60) % 60, seconds % 60].map(twoDigits).join(":");
  return `${days ? `${days} day${days > 1 ? "s" : ""} ` : ""}${clock} left`;
}

function countDown(page) {
  for (const each of page.querySelectorAll("[data-countdown]")) each.textContent = timeLeft(each.dataset.countdown);
}

export function showTimes(page) {
  for (const each of page.querySelectorAll("time[data-local]")) each.textContent = local.format(new Date(each.dateTime));
  for (const each of page.querySelectorAll("time[title]")) each.title = local.format(new Date(each.dateTime));
  for (const each of page.querySelectorAll("[data-zone]")) each.textContent = local.resolvedOptions().timeZone;
  countDown(page);
}

export function keepTime() {
  showTimes(document);
  setInterval(() => countDown(document), 1000);
  document.addEventListener("submit", ({ target: { elements: { closes, offset } } }) => {
    if (!closes?.value) return;
    // That day's offset, which summer time may make differ from today's.
    const ahead = -new Date(closes.value).getTimezoneOffset();
    offset.value = `${ahead < 0 ? "-" : "+"}${twoDigits(Math.floor(Math.abs(ahead) / 60))}:${twoDigits(Math.abs(ahead) % 60)}`;
  });
}
