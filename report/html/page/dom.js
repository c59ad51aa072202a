// @ts-check
// Builds elements. Strings only ever become text nodes, so no name can be markup.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replaces the children.
 * @param {HTMLElement} parent @param {Child[]} children
 */
function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) parent.append(typeof child === "string" ? printable(child) : child);
  }
}

/** @param {string} tag With its classes, as in "p.quiet". @param {Child[]} children */
function element(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  if (classes.length) made.className = classes.join(" ");
  fill(made, ...children);
  return made;
}

/** @param {HTMLElement} target @param {Record<string, string>} attributes */
function having(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, printable(value));
  return target;
}

/** @param {Child} label @param {() => void} action */
function button(label, action) {
  const made = having(element("button", label), { type: "button" });
  made.addEventListener("click", action);
  return made;
}

/**
 * Takes the reader's eyes and keys to an element.
 * @param {HTMLElement} target
 */
function goTo(target) {
  target.scrollIntoView({ block: "center" });
  target.focus({ preventScroll: true });
}

/** @param {Child} value */
function markedIfUnknown(value) {
  return value === UNKNOWN ? element("span.unknown", value) : value;
}

/**
 * Titled values. One whose value is missing is left out.
 * @param {Fact[]} facts
 */
function factList(facts) {
  const items = facts
    .filter(([, value]) => value)
    .map(([title, value]) => element("div", element("dt", title), element("dd", markedIfUnknown(value))));
  return element("dl.facts", ...items);
}

/** @param {string} id @param {string} title @param {Child} remark @param {Child[]} children */
function card(id, title, remark, ...children) {
  const heading = element("div.heading", element("h2", title), remark && element("span.quiet", remark));
  return having(element("section.card.padded", heading, ...children), { id });
}
