// Every sound is made here, from oscillators and noise.

import { recall, remember } from "./tables.js";

// Each tone is [hertz, start in seconds, length in seconds].
const TUNES = {
  turn: [[660, 0, 0.12], [880, 0.08, 0.2]],
  pick: [[520, 0, 0.05]],
  refuse: [[196, 0, 0.12], [165, 0.1, 0.18]],
  round: [[523, 0, 0.15], [659, 0.12, 0.15], [784, 0.24, 0.3]],
  win: [[523, 0, 0.15], [659, 0.12, 0.15], [784, 0.24, 0.15], [1047, 0.36, 0.6]],
  lose: [[440, 0, 0.2], [392, 0.18, 0.2], [330, 0.36, 0.5]],
};

let context;

export function isMuted() {
  return recall("muted", false);
}

export function toggleMute() {
  remember("muted", !isMuted());
}

/** `name` is "card", or one of the tunes. Browsers allow no sound before the first click or key. */
export function sound(name) {
  if (isMuted() || navigator.userActivation?.hasBeenActive === false) return;
  context ??= new AudioContext();
  if (name === "card") return flick();
  for (const [frequency, start, length] of TUNES[name]) {
    ring(new OscillatorNode(context, { type: "triangle", frequency }), start, length, 0.09);
  }
}

function flick() {
  const buffer = context.createBuffer(1, context.sampleRate / 10, context.sampleRate);
  const samples = buffer.getChannelData(0);
  // Each sample leans on the last, which dulls the hiss to a slide of paper.
  for (let at = 1; at < samples.length; at++) samples[at] = 0.7 * samples[at - 1] + 0.6 * (Math.random() - 0.5);
  ring(new AudioBufferSourceNode(context, { buffer }), 0, 0.1, 0.3);
}

function ring(source, start, length, volume) {
  const at = context.currentTime + start;
  const fader = new GainNode(context);
  fader.gain.setValueAtTime(volume, at).exponentialRampToValueAtTime(0.001, at + length);
  source.connect(fader).connect(context.destination);
  source.start(at);
  source.stop(at + length);
}
