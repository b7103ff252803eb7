// A Kadi bot on JSON lines: one line in for each turn, and one line out.
//
//     cardarena match kadi examples/javascript house:random house:random

const { createInterface } = require("node:readline");

// Only a move that ends on one of these ranks can win, so they are kept for last.
const PLAIN_RANKS = new Set(["4", "5", "6", "7", "9", "10"]);

function merit(action, view) {
  const held = (suit) => view.hand.filter((card) => card.endsWith(suit)).length;
  if (view.hand.includes(action)) {
    return (PLAIN_RANKS.has(action.slice(0, -1)) ? 10 : 20) + held(action.at(-1));
  }
  if (action.startsWith("suit:")) return held(action.at(-1));
  return action === "announce" ? 1 : 0;
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const { table, view, legal } = JSON.parse(line);
  const action = legal.reduce((best, next) => (merit(next, view) > merit(best, view) ? next : best));
  console.log(JSON.stringify({ table, action }));
});
