// Turns picks of a scene's cards into its moves. A spot is { zone, index }.

export class Picking {
  picked = [];
  #zones;
  #seat;
  #singles;

  /** `moves` are those of the scene's that may be made. */
  constructor(scene, moves, seat) {
    this.#zones = new Map(scene.zones.map((zone) => [zone.id, zone]));
    this.#seat = seat;
    this.moves = moves;
    this.#singles = scene.moves.every((move) => move.cards.length < 2) && !scene.zones.some((zone) => zone.layout === "LAYOUT_COLUMN");
    const gives = scene.moves.some(({ target }) => (this.#zones.get(target)?.seat ?? seat) !== seat);
    /** Whether a click is a whole move, with nothing to confirm. */
    this.quick = this.#singles && !gives;
  }

  code({ zone, index }) {
    return this.#zones.get(zone).cards[index];
  }

  isOwn(zone) {
    return this.#zones.get(zone).seat === this.#seat;
  }

  /** The codes of a card and of any that would be lifted with it. */
  codesAt(spot) {
    return this.#lifted(spot).map((each) => this.code(each));
  }

  has(spot) {
    return this.picked.some((each) => same(each, spot));
  }

  /** Whether a move takes this card, with those picked or, where every move takes one, in their place. */
  joins(spot) {
    return this.#leadsSomewhere(this.#singles ? [spot] : this.#with(spot));
  }

  /** Picks a card. One that cannot join the picked cards replaces them. False if no move takes it. */
  pick(spot) {
    const tries = this.#inColumn(spot) ? [this.#lifted(spot)] : [this.#with(spot), [spot]];
    const picks = tries.find((spots) => this.#leadsSomewhere(spots));
    this.picked = picks ?? this.picked;
    return Boolean(picks);
  }

  unpick(spot) {
    this.picked = this.#inColumn(spot) ? [] : this.picked.filter((each) => !same(each, spot));
  }

  /** The moves that take exactly the picked cards: with none picked, those that need no card. */
  offered() {
    return this.moves.filter((move) => move.cards.length === this.picked.length && this.#within(this.picked, move));
  }

  #inColumn({ zone }) {
    return this.#zones.get(zone).layout === "LAYOUT_COLUMN";
  }

  /** A card in a column comes with those that lie on it. */
  #lifted(spot) {
    const end = this.#inColumn(spot) ? this.#zones.get(spot.zone).cards.length : spot.index + 1;
    return Array.from({ length: end - spot.index }, (_, more) => ({ zone: spot.zone, index: spot.index + more }));
  }

  #with(spot) {
    if (this.#inColumn(spot)) return this.#lifted(spot);
    return this.has(spot) ? this.picked : [...this.picked, spot];
  }

  #leadsSomewhere(spots) {
    return this.moves.some((move) => this.#within(spots, move));
  }

  #within(spots, move) {
    const needed = move.cards.map((spot) => this.#key(spot));
    return spots.every((spot) => {
      const at = needed.indexOf(this.#key(spot));
      return at >= 0 && needed.splice(at, 1);
    });
  }

  /** Face-up cards with one code in a fan stand for each other. */
  #key(spot) {
    const alike = this.#zones.get(spot.zone).layout === "LAYOUT_FAN" && this.code(spot) !== "?";
    return `${spot.zone} ${alike ? this.code(spot) : `#${spot.index}`}`;
  }
}

function same(a, b) {
  return a.zone === b.zone && a.index === b.index;
}
