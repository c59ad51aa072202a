// @ts-check
// Numbers and names as people read them. What is not known reads "unknown".

const UNKNOWN = "unknown";
const TIME_UNITS = ["ns", "µs", "ms", "s"];
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const RATE_UNITS = ["B/s", "kB/s", "MB/s", "GB/s", "TB/s"];

/** @template T @param {Maybe<T>} value @returns {value is T} */
function isKnown(value) {
  return value !== null && value !== undefined;
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/** @param {Maybe<number>} part @param {Maybe<number>} whole */
function ratio(part, whole) {
  return isKnown(part) && whole ? part / whole : null;
}

/**
 * Three significant digits.
 * @param {Maybe<number>} value @param {number} step @param {string[]} units
 */
function scaled(value, step, units) {
  if (!isKnown(value)) return UNKNOWN;
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit < units.length - 1; unit++) value /= step;
  const size = Math.abs(value);
  const decimals = !unit || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return `${value.toFixed(decimals)} ${units[unit]}`;
}

/** @param {Maybe<number>} ns */
function asTime(ns) {
  return scaled(ns, 1000, TIME_UNITS);
}

/**
 * A moment, with the digits to tell it from one `precision` away.
 * @param {number} ns @param {number} precision
 */
function asMoment(ns, precision) {
  const unit = clamp(Math.floor(Math.log10(Math.max(Math.abs(ns), precision)) / 3), 0, 3);
  const decimals = clamp(3 * unit - Math.floor(Math.log10(precision)), 0, 3 * unit);
  return ns ? `${(ns / 1000 ** unit).toFixed(decimals)} ${TIME_UNITS[unit]}` : "0";
}

/** @param {Maybe<number>} bytes */
function asBytes(bytes) {
  return scaled(bytes, 1024, BYTE_UNITS);
}

/** @param {Maybe<number>} bytesPerSecond */
function asRate(bytesPerSecond) {
  return scaled(bytesPerSecond, 1000, RATE_UNITS);
}

/**
 * Maps and migrations may move nothing.
 * @param {string} kind @param {Maybe<number>} bytes @param {number} ns
 */
function bandwidthOf(kind, bytes, ns) {
  return ["map", "unmap", "migrate"].includes(kind) ? null : ratio(bytes, ns / 1e9);
}

/** @param {Maybe<number>} count */
function asCount(count) {
  return isKnown(count) ? count.toLocaleString("en-US") : UNKNOWN;
}

/** @param {Maybe<number>} share */
function asPercent(share) {
  if (!isKnown(share)) return UNKNOWN;
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(share < 0.9995 ? 1 : 0)}%`;
}

/** @param {number} count @param {string} one @param {string} [many] */
function counted(count, one, many = `${one}s`) {
  return `${asCount(count)} ${count === 1 ? one : many}`;
}

/** @param {string} identifier */
function asWords(identifier) {
  return identifier.replace(/_/g, " ");
}

/**
 * Spells out control characters and those that reorder text; keeps lines and tabs.
 * @param {string} text
 */
function printable(text) {
  return text.replace(/\r\n/g, "\n").replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code.padStart(4, "0")}` : `\\x${code.padStart(2, "0")}`;
  });
}

/**
 * With its number, if another device has the same name.
 * @param {Device[]} devices @param {Device} device
 */
function deviceName(devices, device) {
  const hasNamesake = devices.some((other) => other !== device && other.name === device.name);
  return `${hasNamesake ? `#${device.id} ` : ""}${device.name || UNKNOWN}`;
}
