// @ts-check
// A table that sorts by any column, filters, and shows its rows a page at a time.

const ROWS_PER_PAGE = 100;

/** @template Row */
class Table {
  /** @param {Row[]} rows @param {(Column<Row> | false)[]} columns */
  constructor(rows, columns) {
    this.rows = rows.slice();
    this.columns = columns.flatMap((column) => (column ? [column] : []));
    this.filter = "";
    this.limit = ROWS_PER_PAGE;
    this.headers = this.columns.map((column) => {
      const title = column.value ? button(column.title, () => this.sortBy(column)) : column.title;
      return having(element(column.style === "number" ? "th.number" : "th", title), { scope: "col" });
    });
    this.body = element("tbody");
    this.remark = element("span.quiet");
    this.more = button("Show more", () => {
      this.limit *= 4;
      this.draw();
    });
    this.footer = element("div.more", this.remark, this.more);
    const table = element("table", element("thead", element("tr", ...this.headers)), this.body);
    this.root = element("div", element("div.sideways", table), this.footer);
  }

  /**
   * Numbers sort largest first, text from A; again reverses. Unknowns go last.
   * @param {Column<Row>} column
   */
  sortBy(column) {
    const header = this.headers[this.columns.indexOf(column)];
    const before = header.getAttribute("aria-sort");
    const ascending = before ? before === "descending" : column.style !== "number";
    const value = column.value || (() => null);
    this.rows.sort((left, right) => {
      const [a, b] = [value(left), value(right)];
      if (!isKnown(a) || !isKnown(b)) return Number(isKnown(b)) - Number(isKnown(a));
      const order = typeof a === "string" ? a.localeCompare(String(b), "en", { numeric: true }) : a - Number(b);
      return ascending ? order : -order;
    });
    for (const each of this.headers) each.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    this.draw();
  }

  /** @param {Row} row */
  passesFilter(row) {
    return this.columns.some((column) => {
      const value = column.value && column.value(row);
      return typeof value === "string" && value.toLowerCase().includes(this.filter);
    });
  }

  /** @param {Row} row */
  line(row) {
    const cells = this.columns.map((column) =>
      element(column.style ? `td.${column.style}` : "td", markedIfUnknown(column.show(row))),
    );
    return element("tr", ...cells);
  }

  /**
   * Shows enough rows to have this one, and marks it until the next drawing. The table must have no filter.
   * @param {Row} row
   */
  reveal(row) {
    const at = this.rows.indexOf(row);
    this.limit = Math.max(this.limit, at + 1);
    this.draw();
    goTo(having(/** @type {HTMLElement} */ (this.body.children[at]), { tabindex: "-1", "aria-current": "true" }));
  }

  draw() {
    const passing = this.filter ? this.rows.filter((row) => this.passesFilter(row)) : this.rows;
    const shown = passing.slice(0, this.limit);
    fill(this.body, ...shown.map((row) => this.line(row)));
    fill(this.remark, `${asCount(shown.length)} of ${counted(this.rows.length, "row")}`);
    this.footer.hidden = shown.length === this.rows.length;
    this.more.hidden = shown.length === passing.length;
    return this.root;
  }
}

/**
 * @template Row
 * @param {string} title @param {(row: Row) => Maybe<number>} value @param {(value: Maybe<number>) => string} format
 * @returns {Column<Row>}
 */
function numberColumn(title, value, format) {
  return { title, value, show: (row) => format(value(row)), style: "number" };
}

/** @template Row @param {string} title @param {(row: Row) => Maybe<string>} value @returns {Column<Row>} */
function textColumn(title, value) {
  return { title, value, show: (row) => value(row) || UNKNOWN };
}

/**
 * The column that takes the spare room, and shortens what does not fit.
 * @template Row
 * @param {string} title @param {(row: Row) => string} value @param {(row: Row) => string} [colour]
 * @returns {Column<Row>}
 */
function nameColumn(title, value, colour) {
  return {
    title,
    value,
    show: (row) => having(element("span", colour && swatch(colour(row)), value(row)), { title: value(row) }),
    style: "wide",
  };
}

/**
 * @template Row
 * @param {string} title @param {(row: Row) => Maybe<number>} value @param {(row: Row) => string} colour
 * @returns {Column<Row>}
 */
function shareColumn(title, value, colour) {
  /** @param {Row} row */
  const bar = (row) => element("span.share", meter(value(row), colour(row)), element("span", asPercent(value(row))));
  return { title, value, show: (row) => (isKnown(value(row)) ? bar(row) : UNKNOWN), style: "number" };
}
