// The cards of clauses, invented categories and documents.

/** @import {Act, Card, Chains, Clause, Invention} from "./server.js" */
import { button, make } from "./dom.js";

/** @param {number} value */
export const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

/** @param {boolean} liked */
const side = (liked) => (liked ? "liked" : "disliked");

/**
 * @param {Clause & {share: number}} clause With its weight as a share of the greatest.
 * @param {Act} act
 * @param {(question: object, show: (choices: string[]) => void) => void} ask
 */
export function clauseCard({ id: clause, head, aspect, body, words, weight, share, pinned, borrowed, likes, dislikes }, act, ask) {
  const choices = make("ul", { className: "choices" });
  const menus = ["Lift", "Narrow"].map((title, number) => {
    const revision = title.toLowerCase();
    const offer = (/** @type {string[]} */ offered) => {
      const items = offered.map((text, choice) => button(text, () => act("revise", { clause, revision, choice })));
      choices.replaceChildren(...(items.length ? items : ["No further step."]).map((item) => make("li", {}, item)));
    };
    return button(`${title}…`, () => {
      const opens = menus[number].ariaExpanded === "false";
      menus.forEach((menu, own) => (menu.ariaExpanded = `${opens && own === number}`));
      choices.replaceChildren();
      if (opens) ask({ ask: "choices", clause, revision }, offer);
    }, { id: `${revision}-${clause}`, className: revision, ariaExpanded: "false" });
  });
  const bar = make("span", { className: `bar ${side(weight > 0)}` });
  bar.style.setProperty("--share", `${share}`);
  const detail = `aspect ${aspect}; covers ${likes} liked, ${dislikes} disliked${borrowed ? "; borrowed from other users" : ""}`;
  return make("li", {},
    make("p", {}, make("b", {}, weight > 0 ? "For" : "Against"), ` documents ${words}`),
    make("div", { className: "row" }, make("span", { className: "weight" }, signed(weight)), bar),
    make("code", {}, `${head}: ${body}`),
    make("p", { className: "detail" }, detail),
    make("div", { className: "row" },
      ...menus,
      button(pinned ? "Pinned" : "Pin", () => act("pin", { clause, pinned: !pinned }), { id: `pin-${clause}`, className: "pin", ariaPressed: `${pinned}` }),
      button("Delete", () => act("delete", { clause }), { id: `delete-${clause}`, className: "delete" })),
    choices);
}

/**
 * @param {Invention} invention
 * @param {Act} act
 */
export function inventionCard({ name, meaning }, act) {
  const input = make("input", { id: `name-${meaning}`, value: name, ariaLabel: `Name of ${meaning}` });
  input.onchange = () => {
    act("name", { old: name, new: input.value });
    // Only the server's answer changes the name that is shown.
    input.value = name;
  };
  return make("li", {}, input, make("code", {}, meaning));
}

/** @param {Chains} chains */
function chainLines({ types, categories, derived }) {
  const lines = [types, categories].filter((chain) => chain.length > 1).map((chain) => chain.join(" < "));
  return [...lines, ...(derived ? ["derived by the background rules"] : [])].map((line) => make("p", { className: "detail" }, line));
}

/**
 * @param {Card} card
 * @param {string} list
 * @param {Act} act
 */
export function documentCard({ name, title, label, classifications, bias, reasons, logOdds, score, verdict }, list, act) {
  const rate = [true, false].map((liked) => {
    const properties = { id: `${list}-${liked}-${name}`, className: `rate-${side(liked)}`, ariaPressed: `${label === liked}` };
    return button(liked ? "Like" : "Dislike", () => act("rate", { document: name, liked }), properties);
  });
  /** @type {(value: number, ...text: (Node | string)[]) => HTMLElement} */
  const term = (value, ...text) => make("tr", {}, make("td", { className: "weight" }, signed(value)), make("td", {}, ...text));
  return make("li", {},
    make("div", { className: "row" }, make("b", { className: "grow" }, title || name), ...rate),
    make("p", {},
      make("span", { className: `shade ${side(verdict)}` }, `Predicted ${verdict ? "like" : "dislike"}`),
      make("span", { className: "detail" }, ` ${(100 * score).toFixed(0)}% chance of a like; id ${name}`)),
    make("table", { className: "sum" },
      term(bias, "to start with (the bias)"),
      ...reasons.map(({ weight, words, chains }) => term(weight, words, ...chains.flatMap(chainLines))),
      term(logOdds, "in all")),
    make("details", { className: "detail", open: classifications.length <= 3 },
      make("summary", {}, `Its classifications (${classifications.length})`),
      classifications.join("; ")));
}
