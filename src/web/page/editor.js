// The editor's page. The server holds the model; this shows it and sends the user's actions.
// Text from the data only ever becomes text nodes.

/**
 * @typedef {[label: string, keywords: string, children: number[]]} Category
 * @typedef {{users: string[], categories: Category[]}} Outline
 * @typedef {{head: string, aspect: string, body: string, weight: number, pinned: boolean,
 *   borrowed: boolean, likes: number, dislikes: number, categories: number[], isAlone: boolean,
 *   lifts: string[], narrowings: string[]}} Clause
 * @typedef {{name: string, meaning: string}} Invention
 * @typedef {{name: string, title: string, score: number, verdict: boolean, label: ?boolean,
 *   reason: string}} Listed
 * @typedef {{revision: number, isSaved: boolean, canUndo: boolean, clauses: Clause[],
 *   inventions: Invention[], liked: number, documents: number, changes: number,
 *   changed: Listed[]}} State
 */

const PAGE = 200;
/** The bits of a category's shade. */
const [LIKED, PARTLY_LIKED, DISLIKED, PARTLY_DISLIKED, SHADED_BELOW] = [1, 2, 4, 8, 16];

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties).append(...children);
  return element;
}

/**
 * @param {string} path
 * @param {object} body
 */
async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const { users, categories } = /** @type {Outline} */ (await post("outline", {}));
/** How many children of each unfolded category are shown. */
const unfolded = new Map([[0, PAGE]]);
let shades = new Uint8Array(categories.length);
/** @type {?State} */
let state = null;

/**
 * Does one thing at a time, and shows what goes wrong.
 * @param {() => Promise<void>} work
 */
async function busy(work) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  byId("error").textContent = "";
  await work().catch((/** @type {Error} */ error) => (byId("error").textContent = error.message));
  document.body.ariaBusy = "false";
}

/**
 * @param {string} action
 * @param {object} details
 */
function act(action, details = {}) {
  return busy(async () => {
    const order = { user: byId("user").value, revision: state?.revision ?? 0, action, ...details };
    show(/** @type {State} */ (await post("act", order)));
    await find();
  });
}

async function find() {
  const query = byId("query").value;
  const found = /** @type {Listed[]} */ (await post("find", { user: byId("user").value, query }));
  byId("finding").textContent = query.trim() ? "Results" : "Worth rating next";
  byId("found").replaceChildren(...found.map(documentCard));
}

/** @param {State} next */
function show(next) {
  const focused = document.activeElement?.id ?? "";
  const isFirst = state === null;
  state = next;
  shade(next.clauses);
  if (isFirst) unfoldShaded();
  showTree();
  const saved = next.isSaved ? "" : " Not saved.";
  byId("status").textContent = `Likes ${next.liked} of ${next.documents} documents.${saved}`;
  byId("undo").disabled = !next.canUndo;
  byId("save").disabled = next.isSaved;
  byId("clauses").replaceChildren(...next.clauses.map(clauseCard));
  byId("inventions").replaceChildren(...next.inventions.map(inventionCard));
  byId("changes").textContent = `Changed sides: ${next.changes}`;
  byId("changed").replaceChildren(...next.changed.map(documentCard));
  document.getElementById(focused)?.focus();
}

/**
 * A category inherits the shades of its parents, which come before it.
 * @param {Clause[]} clauses
 */
function shade(clauses) {
  shades = new Uint8Array(categories.length);
  for (const { head, isAlone, categories: named } of clauses) {
    const [whole, part] = head === "pinterest" ? [LIKED, PARTLY_LIKED] : [DISLIKED, PARTLY_DISLIKED];
    for (const category of named) shades[category] |= isAlone ? whole : part;
  }
  const own = shades.slice();
  categories.forEach(([, , children], parent) => children.forEach((c) => (shades[c] |= shades[parent])));
  for (let parent = categories.length - 1; parent > 0; parent--) {
    const isShaded = (/** @type {number} */ child) => own[child] || shades[child] & SHADED_BELOW;
    if (categories[parent][2].some(isShaded)) shades[parent] |= SHADED_BELOW;
  }
}

/** Opens the ways to the shaded categories, as far as they fit on a few screens. */
function unfoldShaded() {
  let rows = categories[0][2].length;
  for (const parent of unfolded.keys()) {
    for (const child of categories[parent][2].filter((own) => shades[own] & SHADED_BELOW)) {
      rows += categories[child][2].length;
      if (rows < PAGE) unfolded.set(child, PAGE);
    }
  }
}

function showTree() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const fits = (/** @type {number} */ own) => categories[own].slice(0, 2).join(" ").toLowerCase().includes(wanted);
  const roots = wanted ? [...categories.keys()].filter((own) => own > 0 && fits(own)) : categories[0][2];
  byId("tree").replaceChildren(...rows(0, roots, !wanted, new Set()));
}

/**
 * @param {number} parent
 * @param {number[]} children
 * @param {boolean} isTree Search results stay folded; unfolding one shows it in the tree.
 * @param {Set<number>} opened A category with several parents is unfolded only once.
 * @returns {HTMLElement[]}
 */
function rows(parent, children, isTree, opened) {
  const limit = unfolded.get(parent) ?? PAGE;
  /** @type {HTMLElement[]} */
  const items = children.slice(0, limit).map((category) => {
    const isOpen = isTree && unfolded.has(category) && !opened.has(category);
    const item = make("li", {}, categoryRow(category, isOpen));
    if (isOpen) item.append(make("ul", {}, ...rows(category, categories[category][2], true, opened.add(category))));
    return item;
  });
  if (children.length <= limit) return items;
  const onclick = () => {
    unfolded.set(parent, limit + PAGE);
    showTree();
  };
  return [...items, make("li", {}, make("button", { onclick }, `${children.length - limit} more`))];
}

/** @param {number} category */
function toggle(category) {
  if (byId("filter").value) {
    byId("filter").value = "";
    for (let own = category; own > 0; own = categories.findIndex(([, , children]) => children.includes(own))) {
      unfolded.set(own, Infinity);
    }
  } else if (!unfolded.delete(category)) {
    unfolded.set(category, PAGE);
  }
  showTree();
  document.getElementById(`fold-${category}`)?.focus();
}

/**
 * @param {number} category
 * @param {boolean} isOpen
 */
function categoryRow(category, isOpen) {
  const [[label, keywords, children], bits] = [categories[category], shades[category]];
  const signs = [
    bits & LIKED ? "+" : bits & PARTLY_LIKED ? "(+)" : "",
    bits & DISLIKED ? "−" : bits & PARTLY_DISLIKED ? "(−)" : "",
  ];
  const className = `shade grow ${signs[0] && "liked"} ${signs[1] && "disliked"}`;
  const text = [...signs, label, bits & SHADED_BELOW && !isOpen ? "•" : ""].filter(Boolean).join(" ");
  const fold = { id: `fold-${category}`, ariaLabel: `Unfold ${label}`, ariaExpanded: `${isOpen}` };
  const marks = [true, false].map((liked) => {
    const title = `${liked ? "Like" : "Dislike"} ${label}`;
    const onclick = () => act("mark", { category, liked });
    return make("button", { id: `mark-${category}-${liked}`, className: "mark", title, ariaLabel: title, onclick }, liked ? "+" : "−");
  });
  return make("div", { className: "row" },
    children.length
      ? make("button", { ...fold, className: "fold", onclick: () => toggle(category) }, isOpen ? "▾" : "▸")
      : make("span", { className: "fold" }),
    make("span", { className, title: keywords }, text),
    ...marks);
}

/**
 * @param {Clause} own
 * @param {number} clause
 */
function clauseCard(own, clause) {
  /** @type {(title: string, bodies: string[]) => HTMLElement} */
  const menu = (title, bodies) => {
    const action = title.toLowerCase();
    const options = [`${title}…`, ...bodies].map((text) => make("option", {}, text));
    const select = make("select", { id: `${action}-${clause}`, ariaLabel: title, disabled: !bodies.length }, ...options);
    select.onchange = () => act(action, { clause, choice: select.selectedIndex - 1 });
    return select;
  };
  const [className, sign] = own.weight > 0 ? ["shade liked", "+"] : ["shade disliked", "−"];
  const detail = `aspect ${own.aspect}; covers ${own.likes} liked, ${own.dislikes} disliked`;
  return make("li", {},
    make("span", { className }, `${own.head} ${sign}${Math.abs(own.weight)}`),
    make("span", { className: "detail" }, ` ${detail}${own.borrowed ? "; borrowed" : ""}`),
    make("code", {}, own.body),
    make("div", { className: "row" },
      menu("Lift", own.lifts),
      menu("Narrow", own.narrowings),
      make("button", { id: `pin-${clause}`, ariaPressed: `${own.pinned}`, onclick: () => act("pin", { clause }) }, own.pinned ? "Pinned" : "Pin"),
      make("button", { id: `delete-${clause}`, onclick: () => act("delete", { clause }) }, "Delete")));
}

/** @param {Invention} invention */
function inventionCard({ name, meaning }) {
  const input = make("input", { value: name, ariaLabel: "Name of the invented category" });
  input.onchange = () => act("name", { old: name, new: input.value });
  return make("li", {}, input, make("code", {}, meaning));
}

/** @param {Listed} listed */
function documentCard({ name, title, score, verdict, label, reason }) {
  const rate = [true, false].map((liked) => {
    const onclick = () => act("rate", { document: name, liked });
    return make("button", { ariaPressed: `${label === liked}`, onclick }, liked ? "Like" : "Dislike");
  });
  return make("li", {},
    make("div", { className: "row" },
      make("span", { className: `shade ${verdict ? "liked" : "disliked"}` }, `${verdict ? "+" : "−"}\u00a0${score.toFixed(2)}`),
      make("span", { className: "grow", title: name }, title || name),
      ...rate),
    make("p", { className: "detail" }, reason));
}

byId("user").append(...users.map((user) => make("option", { value: user }, user)));
byId("user").value = new URLSearchParams(location.search).get("user") ?? users[0];
byId("user").onchange = () => act("show");
byId("filter").oninput = showTree;
byId("query").onchange = () => busy(find);
for (const action of ["relearn", "undo", "save"]) byId(action).onclick = () => act(action);
addEventListener("beforeunload", (event) => state?.isSaved === false && event.preventDefault());
await act("show");
