import { arrange, byId, setText } from "../dom.js";
import { fillRow, makeRow } from "./entry-row.js";

const ROWS_SHOWN = 30;

/** The head of the review queue, its verdict buttons and bulk accept. */
export function showReview({ outbox, project, queue, tabs, tagger }) {
  const [least, acceptAll] = ["review-least", "accept-all"].map(byId);
  let rows = new Map();

  function draw() {
    const head = queue.current ? [queue.current, ...queue.waiting(ROWS_SHOWN)] : [];
    const go = (entry) => queue.show(entry);
    rows = new Map(head.map((entry) => [entry, rows.get(entry) ?? makeRow(entry, { go })]));
    for (const [entry, row] of rows) {
      fillRow(row, entry, project.categories);
      row.root.ariaCurrent = String(entry === queue.current);
    }
    arrange(
      byId("queue"),
      [...rows.values()].map((row) => row.root),
    );
    byId("no-review").hidden = Boolean(queue.current);
    byId("review-work").hidden = !queue.current;
    const { name } = project.categories.get(queue.current?.category) ?? {};
    setText(byId("review-question"), `Is “${name}” here?`);
    const count = queue.atLeast(Number(least.value)).length;
    setText(acceptAll, `Accept ${count.toLocaleString("en-GB")}`);
    acceptAll.disabled = count === 0;
  }

  queue.on("change", draw);
  // Moving on seeks, which would close a key that is held or latched.
  const check = () => tagger.open.size || queue.skipIfSettled();
  project.on("log", check);
  outbox.on("change", check);
  tagger.on("change", check);
  tabs.on("change", (name) => queue.setActive(name === "review"));
  least.addEventListener("change", () => {
    least.blur();
    draw();
  });
  acceptAll.addEventListener("click", () => queue.acceptAll(Number(least.value)));
}
