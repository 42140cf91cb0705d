// The editor's page. The server holds the model; this shows it, and sends the person's actions in
// the order in which they were made, each for the user who was on screen.

/** @import {Act, Card, Outline, State} from "./server.js" */
import { clauseCard, documentCard, inventionCard, signed } from "./cards.js";
import { byId, released, update } from "./dom.js";
import { post } from "./server.js";
import { Tree } from "./tree.js";

const PAGE = 25;

const { users, categories } = /** @type {Outline} */ (await post("outline", {}));
let user = "";
let version = 0;
let isSaved = true;
let queue = Promise.resolve();
/** @type {string[]} What is being done, then what waits. */
const pending = [];
/** @type {Record<string, {documents: number[], shown: number}>} */
const lists = { changed: { documents: [], shown: PAGE }, found: { documents: [], shown: PAGE } };

/**
 * Does something once all that came before it is done, and shows what goes wrong.
 * @param {string} description
 * @param {(owner: string) => Promise<void>} work
 */
function enqueue(description, work) {
  const owner = user;
  if (!pending.length) byId("error").textContent = byId("message").textContent = "";
  pending.push(description);
  showPending();
  queue = queue.then(() => work(owner)).catch(showError).then(() => {
    pending.shift();
    showPending();
  });
}

function showPending() {
  const waiting = pending.length > 1 ? ` ${pending.length - 1} more waiting.` : "";
  document.body.dataset.busy = `${pending.length > 0}`;
  byId("pending").textContent = pending.length ? `${pending[0]}…${waiting}` : "";
}

/** @param {{message: string}} error */
function showError({ message }) {
  byId("error").textContent = message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
}

/**
 * Whether an answer is for the user on screen, once it may be shown.
 * @param {string} owner
 */
const isDue = (owner) => released().then(() => owner === user);

/** @type {Act} */
function act(action, details = {}) {
  enqueue({ relearn: "Relearning", save: "Saving" }[action] ?? "Working", async (owner) => {
    const state = /** @type {State} */ (await post("act", { user: owner, version, action, ...details }));
    ({ version, isSaved } = state);
    if (state.error) showError({ message: state.error });
    if (state.message) byId("message").textContent = owner === user ? state.message : `${owner}: ${state.message}`;
    if (!(await isDue(owner))) return;
    if (action === "show") tree.openAt(state.clauses);
    show(state);
    if (state.changed) lists.changed = { documents: state.changed, shown: PAGE };
    await showList("changed", owner);
    await (state.changed || action === "show" ? find(owner) : showList("found", owner));
  });
}

/** @param {State} state */
function show({ clauses, inventions, bias, liked, documents, undo, redo, isBlocked }) {
  tree.shade(clauses);
  tree.show();
  const greatest = Math.max(4, ...clauses.map(({ weight }) => Math.abs(weight)));
  const shares = clauses.map((clause) => ({ ...clause, share: Math.abs(clause.weight) / greatest }));
  update(byId("clauses"), shares, (clause) => clauseCard(clause, act, ask));
  update(byId("inventions"), inventions, (invention) => inventionCard(invention, act));
  byId("bias").textContent = `A document starts at ${signed(bias)}, and each clause that covers it adds its weight. From 0 on, it is liked.`;
  byId("status").textContent = `Likes ${liked} of ${documents} documents. ${isSaved ? "Saved." : "Not saved."}`;
  for (const [id, step] of Object.entries({ undo, redo })) {
    byId(id).title = step ? `${byId(id).textContent} ${step}` : "";
    byId(id).ariaDisabled = `${!step}`;
  }
  byId("save_copy").hidden = !isBlocked;
  byId("panels").inert = false;
}

/**
 * @param {object} question
 * @param {(answer: string[]) => void} showAnswer
 */
function ask(question, showAnswer) {
  enqueue("Working", async (owner) => showAnswer(await post("ask", { user: owner, ...question })));
}

/** @param {string} owner */
async function find(owner) {
  const query = byId("query").value;
  const documents = await post("ask", { user: owner, ask: "find", query });
  if (!(await isDue(owner))) return;
  lists.found = { documents, shown: PAGE };
  byId("finding").textContent = query.trim() ? "Results" : "Worth rating next";
  await showList("found", owner);
}

/**
 * @param {string} name
 * @param {string} owner
 */
async function showList(name, owner) {
  const { documents, shown } = lists[name];
  const cards = /** @type {Card[]} */ (await post("ask", { user: owner, ask: "cards", documents: documents.slice(0, shown) }));
  if (!(await isDue(owner))) return;
  update(byId(name), cards, (card) => documentCard(card, name, act));
  byId(`${name}-count`).textContent = `(${documents.length})`;
  byId(`${name}-more`).textContent = `Show more (${documents.length - cards.length} left)`;
  byId(`${name}-more`).hidden = cards.length === documents.length;
}

/**
 * Nothing of the last user stays on screen under the new name.
 * @param {string} name
 */
function turnTo(name) {
  user = byId("user").value = name;
  history.replaceState(null, "", `?${new URLSearchParams({ user })}`);
  byId("panels").inert = true;
  for (const id of ["tree", "clauses", "inventions", "changed", "found", "bias", "status"]) byId(id).replaceChildren();
  lists.changed = { documents: [], shown: PAGE };
  act("show");
}

const tree = new Tree(categories, act);
for (const name of users) byId("user").append(new Option(name, name));
byId("user").onchange = () => turnTo(byId("user").value);
byId("filter").oninput = () => tree.show();
byId("search").onsubmit = (event) => {
  event.preventDefault();
  enqueue("Searching", find);
};
for (const action of ["relearn", "undo", "redo", "save", "save_copy"]) {
  byId(action).onclick = () => (pending.length || byId(action).ariaDisabled !== "true") && act(action);
}
for (const name of Object.keys(lists)) {
  byId(`${name}-more`).onclick = () => enqueue("Working", (owner) => {
    lists[name].shown *= 2;
    return showList(name, owner);
  });
}
addEventListener("beforeunload", (event) => (!isSaved || pending.length) && event.preventDefault());
turnTo(new URLSearchParams(location.search).get("user") ?? users[0]);
