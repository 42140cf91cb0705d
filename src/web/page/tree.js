// The category tree, shaded by a user's clauses as in the paper's Figure 2.

/** @import {Act, Category, Clause} from "./server.js" */
import { button, byId, make, update } from "./dom.js";

/**
 * @typedef {{category: number, path: string, depth: number, bits: number, isOpen: boolean}} Row
 * @typedef {{category: number, path: string, depth: number, more: number}} More
 */

const TOP = 0;
/** How many children are shown at first, and how many more on request. */
const [FEW, PAGE] = [12, 200];
/** The bits of a category's shade. */
const [LIKED, PARTLY_LIKED, DISLIKED, PARTLY_DISLIKED, SHADED_BELOW] = [1, 2, 4, 8, 16];

export class Tree {
  /** @type {Map<number, number>} How many children of each unfolded category are shown. */
  #limits = new Map();
  /** @type {Set<number>} These are shown even past their parent's limit. */
  #revealed = new Set();
  #shades = new Uint8Array();
  #matches = PAGE;
  #categories;
  #parents;
  #act;

  /**
   * @param {Category[]} categories Each comes after its parents.
   * @param {Act} act
   */
  constructor(categories, act) {
    this.#categories = categories;
    this.#act = act;
    this.#parents = new Uint32Array(categories.length);
    categories.forEach(({ children }, parent) => children.forEach((child) => (this.#parents[child] = parent)));
  }

  /**
   * Unfolds the ways to the clauses' categories, and nothing else.
   * @param {Clause[]} clauses
   */
  openAt(clauses) {
    this.#limits = new Map([[TOP, clauses.length ? FEW : PAGE]]);
    this.#revealed.clear();
    clauses.flatMap((clause) => clause.categories).forEach((category) => this.#reveal(category));
  }

  /**
   * A category inherits the shades of its parents, but a mark overrules the other side's.
   * @param {Clause[]} clauses
   */
  shade(clauses) {
    const [shades, marks] = [0, 1].map(() => new Uint8Array(this.#categories.length));
    for (const { head, isAlone, isMark, categories } of clauses) {
      const [whole, part] = head === "pinterest" ? [LIKED, PARTLY_LIKED] : [DISLIKED, PARTLY_DISLIKED];
      for (const category of categories) (isMark && isAlone ? marks : shades)[category] |= isAlone ? whole : part;
    }
    const own = shades.map((bits, category) => bits | marks[category]);
    this.#categories.forEach(({ children }, parent) => {
      for (const child of children) {
        shades[child] |= shades[parent];
        marks[child] ||= marks[parent];
      }
    });
    this.#shades = shades.map((bits, category) => marks[category] || bits);
    for (let parent = shades.length - 1; parent > TOP; parent--) {
      const isShaded = (/** @type {number} */ child) => own[child] || this.#shades[child] & SHADED_BELOW;
      if (this.#categories[parent].children.some(isShaded)) this.#shades[parent] |= SHADED_BELOW;
    }
  }

  show() {
    const wanted = byId("filter").value.trim().toLowerCase();
    const rows = wanted ? this.#found(wanted) : this.#below(TOP, "", 0, new Set());
    update(byId("tree"), rows, (row) => {
      const item = make("li", { className: "row" }, ...("more" in row ? [this.#more(row)] : this.#cells(row)));
      item.style.setProperty("--depth", `${row.depth}`);
      return item;
    });
  }

  /** @param {number} category */
  #reveal(category) {
    for (let own = category; own !== TOP; own = this.#parents[own]) {
      const parent = this.#parents[own];
      this.#revealed.add(own);
      if (!this.#limits.has(parent)) this.#limits.set(parent, this.#categories[parent].children.length > FEW ? 0 : FEW);
    }
  }

  /**
   * The categories that fit the filter: a whole label first, then its start, a word's start, any part.
   * @param {string} wanted
   * @returns {(Row | More)[]}
   */
  #found(wanted) {
    const ranked = this.#categories.map(({ label, keywords }, category) => {
      const [name, all] = [label, ` ${label} ${keywords}`].map((text) => text.toLowerCase());
      const fits = [name === wanted, name.startsWith(wanted), all.includes(` ${wanted}`), all.includes(wanted)];
      return { category, label, rank: category === TOP ? -1 : fits.indexOf(true) };
    });
    const found = ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank || a.label.localeCompare(b.label));
    const rows = found.slice(0, this.#matches).map(({ category }) => this.#row(category, "", 0, false));
    return found.length > rows.length ? [...rows, { category: TOP, path: "", depth: 0, more: found.length - rows.length }] : rows;
  }

  /**
   * @param {number} parent
   * @param {string} path
   * @param {number} depth
   * @param {Set<number>} opened A category with several parents is unfolded only once.
   * @returns {(Row | More)[]}
   */
  #below(parent, path, depth, opened) {
    const [{ children }, limit] = [this.#categories[parent], this.#limits.get(parent) ?? 0];
    const shown = children.filter((child, rank) => rank < limit || this.#revealed.has(child));
    const rows = shown.flatMap((child) => {
      const row = this.#row(child, path, depth, this.#limits.has(child) && !opened.has(child));
      return [row, ...(row.isOpen ? this.#below(child, row.path, depth + 1, opened.add(child)) : [])];
    });
    const more = children.length - shown.length;
    return more ? [...rows, { category: parent, path, depth, more }] : rows;
  }

  /** @type {(category: number, above: string, depth: number, isOpen: boolean) => Row} */
  #row = (category, above, depth, isOpen) => ({ category, path: `${above}-${category}`, depth, isOpen, bits: this.#shades[category] });

  /** @param {More} row */
  #more({ category, path, more }) {
    return button(`${more} more`, () => {
      if (byId("filter").value.trim()) this.#matches += PAGE;
      else this.#limits.set(category, (this.#limits.get(category) ?? 0) + PAGE);
      this.show();
    }, { id: `more${path}`, className: "more" });
  }

  /**
   * Unfolding a category that the filter found shows it in the tree.
   * @param {number} category
   */
  #toggle(category) {
    const isFiltered = byId("filter").value.trim() !== "";
    if (isFiltered) this.#reveal(category);
    if (isFiltered || !this.#limits.delete(category)) this.#limits.set(category, PAGE);
    byId("filter").value = "";
    this.show();
    if (isFiltered) /** @type {?HTMLElement} */ (document.querySelector(`.fold[id$="-${category}"]`))?.focus();
  }

  /** @param {Row} row */
  #cells({ category, path, bits, isOpen }) {
    const { label, keywords, children } = this.#categories[category];
    const signs = [
      bits & LIKED ? "+" : bits & PARTLY_LIKED ? "(+)" : "",
      bits & DISLIKED ? "−" : bits & PARTLY_DISLIKED ? "(−)" : "",
    ];
    const className = `shade grow ${signs[0] && "liked"} ${signs[1] && "disliked"}`;
    const text = [...signs, label, bits & SHADED_BELOW && !isOpen ? "•" : ""].filter(Boolean).join(" ");
    const fold = { id: `fold${path}`, className: "fold", ariaLabel: `Unfold ${label}`, ariaExpanded: `${isOpen}` };
    const marks = [true, false].map((liked) => {
      const title = `${liked ? "Like" : "Dislike"} ${label}`;
      const properties = { id: `mark${path}-${liked}`, className: "mark", title, ariaLabel: title };
      return button(liked ? "+" : "−", () => this.#act("mark", { category, liked }), properties);
    });
    return [
      children.length ? button(isOpen ? "▾" : "▸", () => this.#toggle(category), fold) : make("span", { className: "fold" }),
      make("span", { className, title: keywords }, text),
      ...marks,
    ];
  }
}
