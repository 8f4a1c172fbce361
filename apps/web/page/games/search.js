// A search as an address, in which names and values alternate: `#/games/player/Ann/sort/-date`.

/** @import {Context, Listed, Search} from "../types.js" */
import { address } from "../address.js";

/** @param {Search} search */
export const withoutBlanks = (search) => Object.fromEntries(Object.entries(search).filter(([, value]) => value.trim()));

/** @param {"games" | "report"} screen @param {Search} search */
export const searchAddress = (screen, search) => address(screen, ...Object.entries(withoutBlanks(search)).flat());

/** @param {string[]} parts @returns {Search} */
export function searchIn(parts) {
  const pairs = parts.flatMap((name, index) => (index % 2 === 0 ? [[name, parts[index + 1] ?? ""]] : []));
  return withoutBlanks(Object.fromEntries(pairs));
}

/** The address of a game, at the position that was looked for. @param {Listed} game @param {Context} context */
export const placeAddress = ({ id, ply }, { homes }) => `#/${homes[id]}${ply > 0 ? `/${ply}` : ""}`;
