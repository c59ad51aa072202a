// @ts-check
// The theme, and the colour of each thing. A colour is a CSS value, or a variable of base.css.

const KERNEL_COLOURS = ["#6f8ff7", "#4cc3e0", "#a58bf5", "#58c9a0", "#9db8fa", "#d58be6", "#a5cf62", "#5aa9e6"];
const RANGE_COLOURS = ["#8ed6bd", "#b7dc9b", "#97d3d9", "#d5dc92", "#a9cdb0"];

/** @param {string} name */
function themed(name) {
  return `var(--${name})`;
}

/**
 * By rank, so the kernels that matter most differ.
 * @param {Profile} profile @param {string} name
 */
function kernelColour(profile, name) {
  const row = profile.kernelRows.get(name);
  if (row === undefined) return themed("kernel");
  if (profile.summary.kernels[row].communication) return themed("communication");
  return KERNEL_COLOURS[row % KERNEL_COLOURS.length];
}

/** @param {string} name */
function rangeColour(name) {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = (hash * 31 + name.charCodeAt(at)) >>> 0;
  return RANGE_COLOURS[hash % RANGE_COLOURS.length];
}

/** @type {Map<string, string>} */
const resolvedColours = new Map();

/**
 * A canvas knows no CSS variables.
 * @param {string} colour
 */
function resolved(colour) {
  let value = resolvedColours.get(colour);
  if (!value) {
    const variable = /^var\((.*)\)$/.exec(colour);
    value = variable ? getComputedStyle(document.documentElement).getPropertyValue(variable[1]) : colour;
    resolvedColours.set(colour, value);
  }
  return value;
}

/**
 * Follows the system until the reader chooses.
 * @param {() => void} changed
 */
function setUpTheme(changed) {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} dark */
  function apply(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    fill(byId("theme"), dark ? "Light theme" : "Dark theme");
    resolvedColours.clear();
    changed();
  }
  system.onchange = () => apply(system.matches);
  byId("theme").addEventListener("click", () => {
    system.onchange = null;
    apply(root.dataset.theme !== "dark");
  });
  apply(system.matches);
}
