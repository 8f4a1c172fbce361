// Polls the server's date, for a screen that stays open over midnight.

import * as api from "../api.js";

const CHECK_MS = 20_000;

/** @param {string} today @param {(today: string) => unknown} changed @param {AbortSignal} signal */
export function watchDay(today, changed, signal) {
  const check = async () => {
    const now = document.hidden ? today : (await api.me().catch(() => ({ today }))).today;
    if (now === today || signal.aborted) return;
    today = now;
    changed(now);
  };
  const timer = setInterval(check, CHECK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  document.addEventListener("visibilitychange", check, { signal });
}
