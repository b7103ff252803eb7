// A replay's frames, fetched a block of steps at a time as they are needed.

import { api } from "./ui.js";

const BLOCKS_KEPT = 12;

export class Frames {
  #setup;
  /** By number, oldest request first: promises of lists of frames. */
  #blocks = new Map();
  #ready = new Map();

  constructor(setup) {
    this.#setup = setup;
  }

  /** The frames of a step's block and of the two beside it, or null while any is still to come. */
  around(step) {
    const blocks = this.#numbersAround(step).map((number) => this.#ready.get(number));
    return blocks.includes(undefined) ? null : blocks.flat();
  }

  async load(step) {
    return (await Promise.all(this.#numbersAround(step).map((number) => this.#block(number)))).flat();
  }

  #numbersAround(step) {
    const { blockSteps, lastStep } = this.#setup;
    const own = Math.floor(step / blockSteps);
    return [own - 1, own, own + 1].filter((number) => number >= 0 && number * blockSteps <= lastStep);
  }

  #block(number) {
    const wanted = this.#blocks.get(number) ?? this.#fetch(number);
    this.#blocks.delete(number);
    this.#blocks.set(number, wanted);
    for (const old of [...this.#blocks.keys()].slice(0, -BLOCKS_KEPT)) for (const kept of [this.#blocks, this.#ready]) kept.delete(old);
    return wanted;
  }

  async #fetch(number) {
    const { frames, stored, seat, blockSteps } = this.#setup;
    const query = new URLSearchParams({ limit: blockSteps, cursor: number * blockSteps, ...(seat !== null && { seat }) });
    try {
      const rows = stored?.frames ?? (await api(`${frames}?${query}`)).rows;
      const block = rows.filter(({ step }) => Math.floor(step / blockSteps) === number).flatMap(split);
      this.#ready.set(number, block);
      return block;
    } catch (error) {
      this.#blocks.delete(number);
      throw error;
    }
  }
}

/** The end of a round and the next deal come of one action, and are shown one after the other. */
function split({ step, scene, events, note, closing_scene, closing }) {
  const ending = closing_scene ? [{ step, scene: closing_scene, events: events.slice(0, closing), note, ends: true }] : [];
  return [...ending, { step, scene, events: events.slice(closing), note: closing_scene ? "" : note, dealt: Boolean(closing_scene) }];
}
