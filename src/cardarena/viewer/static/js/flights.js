// Works out which card went where between two scenes, and animates it.

export const HIDDEN = "?";
const EASING = "cubic-bezier(0.3, 0, 0.2, 1)";

// Scenes do not say which card is which, so the likeliest readings are tried first.
const READINGS = [
  (a, b) => a.code === b.code && a.zone === b.zone && a.index === b.index,
  (a, b) => a.code === b.code && a.zone === b.zone,
  (a, b) => a.code === b.code && a.code !== HIDDEN,
  (a, b) => turned(a, b) && a.zone === b.zone && a.index === b.index,
  (a, b) => turned(a, b) && a.zone !== b.zone,
  (a, b) => a.code === b.code,
];

function turned(a, b) {
  return (a.code === HIDDEN) !== (b.code === HIDDEN);
}

function cardAt(cards, [zone, index]) {
  return cards.findLast((card) => card.zone === zone && (index < 0 || card.index === index));
}

/** For each card now, the card of the scene before that it was. */
export function trace(before, now, chain) {
  const origins = new Map();
  const unclaimed = [...before];
  const claim = (card, fits) => {
    const at = origins.has(card) ? -1 : unclaimed.findIndex(fits);
    if (at >= 0) origins.set(card, unclaimed.splice(at, 1)[0]);
  };
  for (const [from, to] of chain.flatMap((event) => event.journeys)) {
    const [origin, card] = [cardAt(before, from), cardAt(now, to)];
    if (card) claim(card, (old) => old === origin);
  }
  for (const fits of READINGS) {
    for (const card of now) claim(card, (old) => fits(old, card));
  }
  return origins;
}

/** Starts every card's animation. A card moves on the beat of the event that names it. */
export function fly({ felt, middle, before, now, origins, chain, durationMs, beatMs }) {
  const timing = (first, last = first) => ({
    delay: first * beatMs,
    duration: durationMs + (last - first) * beatMs,
    easing: first === last ? EASING : "linear",
    fill: "backwards",
  });
  const beats = ({ code }) => {
    const names = (event) => code !== HIDDEN && event.cards.includes(code);
    return [chain.findIndex(names), chain.findLastIndex(names)].map((beat) => Math.max(beat, 0));
  };
  const centre = ({ box }, aside = 0) => ({
    x: middle.x + (middle.width - box.width) / 2 + aside * box.width,
    y: middle.y + (middle.height - box.height) / 2,
    width: box.width,
  });
  const arrivals = now.map((card, order) => {
    const origin = origins.get(card);
    const [first, last] = beats(card);
    if (!before.length) {
      const dealt = { transform: [offset(centre(card), card), "none"], opacity: [0, 1] };
      return card.image.animate(dealt, timing((2 * order) / now.length));
    }
    if (!origin) return card.image.animate({ opacity: [0, 1], scale: [1.3, 1] }, timing(last));
    if (Math.hypot(origin.box.x - card.box.x, origin.box.y - card.box.y) < 1) {
      return origin.code === card.code ? null : card.image.animate({ scale: ["0 1", "1 1"] }, timing(0));
    }
    const travels = origin.zone !== card.zone;
    const pose = (transform) => ({ transform, transformOrigin: "0 0", easing: EASING, ...(travels && { zIndex: 2, visibility: "visible" }) });
    const [start, end] = [pose(offset(origin.box, card)), pose("none")];
    if (!travels || first === last) {
      const flight = card.image.animate([start, end], { ...timing(travels ? first : Math.max(0, chain.length - 1)), easing: "linear" });
      // A card that turns up on a later beat must not be seen before it.
      if (travels && first && origin.code === HIDDEN) card.image.animate({ opacity: [0, 0] }, first * beatMs);
      return flight;
    }
    // Named twice, as when it is played and then captured: it rests in the middle between.
    const leg = durationMs / timing(first, last).duration;
    const rest = pose(offset({ ...centre(card, first - 0.5), width: Math.max(origin.box.width, card.box.width) }, card));
    if (origin.code === HIDDEN) card.image.animate({ opacity: [0, 0] }, first * beatMs);
    return card.image.animate([start, { ...rest, offset: Math.min(leg, 0.5) }, { ...rest, offset: Math.max(1 - leg, 0.5) }, end], timing(first, last));
  });
  const claimed = new Set(origins.values());
  const gone = before.filter((old) => !claimed.has(old) && old.code !== HIDDEN);
  return [...arrivals.filter(Boolean), ...gone.map((old) => depart(felt, old, timing(beats(old)[1])))];
}

function offset(from, { box }) {
  return `translate(${from.x - box.x}px, ${from.y - box.y}px) scale(${from.width / box.width})`;
}

/** A card that the new scene does not show fades where it lay. */
function depart(felt, { image, box }, timing) {
  const place = { left: box.x, top: box.y, width: box.width, height: box.height };
  for (const [name, pixels] of Object.entries(place)) image.style[name] = `${pixels}px`;
  image.style.pointerEvents = "none";
  felt.append(image);
  const flight = image.animate({ opacity: [1, 0], translate: ["0 0", "0 -24px"] }, timing);
  flight.onfinish = () => image.remove();
  return flight;
}
