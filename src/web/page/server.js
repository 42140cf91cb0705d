// What the server answers, and how it is asked.

/**
 * @typedef {{label: string, keywords: string, children: number[]}} Category
 * @typedef {{users: string[], categories: Category[]}} Outline
 * @typedef {{id: string, head: string, aspect: string, body: string, words: string, weight: number,
 *   pinned: boolean, borrowed: boolean, isMark: boolean, likes: number, dislikes: number,
 *   categories: number[], isAlone: boolean}} Clause
 * @typedef {{name: string, meaning: string}} Invention
 * @typedef {{types: string[], categories: string[], derived: boolean}} Chains
 * @typedef {{weight: number, words: string, chains: Chains[]}} Reason
 * @typedef {{name: string, title: string, label: ?boolean, classifications: string[], bias: number,
 *   reasons: Reason[], logOdds: number, score: number, verdict: boolean}} Card
 * @typedef {{version: number, isSaved: boolean, isBlocked: boolean, undo: ?string, redo: ?string,
 *   bias: number, clauses: Clause[], inventions: Invention[], liked: number, documents: number,
 *   changed: ?number[], message?: string, error?: string}} State
 * @typedef {(action: string, details?: object) => void} Act
 */

/**
 * @param {string} path
 * @param {object} body
 */
export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The editor does not answer. Has it been stopped?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
