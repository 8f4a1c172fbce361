// Checks of numeric arguments, since WebAssembly and JSON would silently turn a bad number into another one.

/**
 * @param {string} name
 * @param {number} value
 */
export function integer(name, value, max = 2 ** 32 - 1) {
  if (Number.isInteger(value) && value >= 0 && value <= max) return value;
  throw new RangeError(`${name} cannot be ${typeof value === "number" ? value : `a ${typeof value}`}`);
}

/**
 * @param {string} name
 * @param {number} value
 */
export function seconds(name, value) {
  if (Number.isFinite(value) && value >= 0) return value;
  throw new RangeError(`${name} cannot be ${typeof value === "number" ? `${value} seconds` : `a ${typeof value}`}`);
}
