// The sound of a move, synthesised with Web Audio.

import { getPreference, setPreference } from "./preferences.js";

/** @type {AudioContext | undefined} */
let audio;

export const soundIsOn = () => getPreference("sound") !== "off";

export const toggleSound = () => setPreference("sound", soundIsOn() ? "off" : "on");

/** @param {boolean} captures */
export function playMoveSound(captures) {
  if (!soundIsOn() || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  const now = audio.currentTime;
  const tone = new OscillatorNode(audio, { type: "triangle" });
  const volume = new GainNode(audio);
  tone.frequency.setValueAtTime(captures ? 620 : 420, now).exponentialRampToValueAtTime(140, now + 0.05);
  volume.gain.setValueAtTime(0.2, now).exponentialRampToValueAtTime(0.001, now + 0.07);
  tone.connect(volume).connect(audio.destination);
  tone.start(now);
  tone.stop(now + 0.08);
}
