// @ts-check
// Small charts, made of plain elements.

/** @typedef {{title: string, ns: Maybe<number>, colour: string}} Part */

/** @param {string} tag @param {string} colour @param {Record<string, string>} [style] */
function coloured(tag, colour, style) {
  const made = element(tag);
  Object.assign(made.style, { background: colour }, style);
  return made;
}

/** @param {string} colour */
function swatch(colour) {
  return coloured("span.swatch", colour);
}

/** @param {Maybe<number>} share @param {string} colour */
function meter(share, colour) {
  return element("span.meter", coloured("span", colour, { width: `${100 * clamp(share || 0, 0, 1)}%` }));
}

/** @param {{title: string, share: Maybe<number>, colour: string, amount: string}[]} rows */
function meters(rows) {
  const cells = rows.flatMap((row) => [
    element("span", row.title),
    meter(row.share, row.colour),
    element("span.amount", markedIfUnknown(row.amount)),
  ]);
  return element("div.meters", ...cells);
}

/** @param {Maybe<number>} ns @param {number} whole */
function asTimeAndShare(ns, whole) {
  return isKnown(ns) ? `${asTime(ns)} · ${asPercent(ratio(ns, whole))}` : UNKNOWN;
}

/**
 * A bar of parts that add up to a whole, and its legend.
 * @param {Part[]} parts
 */
function stackedBar(parts) {
  const whole = sum(parts.map((part) => part.ns || 0));
  const pieces = parts
    .filter((part) => part.ns)
    .map((part) => {
      const piece = coloured("span", part.colour, { flex: String(ratio(part.ns, whole / 100)) });
      return having(piece, { title: part.title });
    });
  const entries = parts
    .filter((part) => part.ns !== 0)
    .map((part) =>
      element("li", swatch(part.colour), part.title, element("span.quiet", asTimeAndShare(part.ns, whole))),
    );
  return [element("div.stack", ...pieces), element("ul.legend", ...entries)];
}

/** @param {Histogram} histogram @param {string} colour */
function histogramBins({ counts, edges_ns: edges }, colour) {
  const most = Math.max(...counts);
  const bins = counts.map((count, at) => {
    // A rare outlier must still show.
    const height = count ? `max(2px, ${(100 * count) / most}%)` : "0";
    const title = `${asCount(count)} from ${asTime(edges[at])} to ${asTime(edges[at + 1])}`;
    return having(coloured("span", colour, { height }), { title });
  });
  const label = `Durations from ${asTime(edges[0])} to ${asTime(edges[counts.length])}`;
  return having(element("div.bins", ...bins), { role: "img", "aria-label": label });
}

/** @param {Histogram} histogram @param {string} colour */
function histogramFigure(histogram, colour) {
  const edges = histogram.edges_ns;
  const last = edges.length - 1;
  const places = last < 8 ? [0, 1] : [0, 0.25, 0.5, 0.75, 1];
  const ticks = places.map((place) => {
    const below = Math.min(Math.floor(place * last), last - 1);
    return element("span", asTime(edges[below] + (place * last - below) * (edges[below + 1] - edges[below])));
  });
  return element("figure.histogram", histogramBins(histogram, colour), element("div.axis.quiet", ...ticks));
}
