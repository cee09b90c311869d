import { arrange, byId } from "../dom.js";
import { CategoryCard } from "./category-card.js";

/** A card for each category, or advice when there is none. */
export function showCategories(parts) {
  const { player, project, tagger } = parts;
  let cards = new Map();

  function showPresent() {
    const here = project.entries.during(player.position);
    for (const [id, card] of cards) {
      card.showPresence(here.find((entry) => entry.category === id)?.origin, tagger.open.get(id));
    }
  }

  function showScores() {
    for (const [id, card] of cards) card.showScore(project.scores[id]);
  }

  project.on("categories", () => {
    const ids = [...project.categories.keys()];
    cards = new Map(ids.map((id) => [id, cards.get(id) ?? new CategoryCard(id, parts)]));
    for (const [id, card] of cards) card.describe(project.categories.get(id));
    arrange(
      byId("cards"),
      [...cards.values()].map((card) => card.root),
    );
    byId("no-categories").hidden = cards.size > 0;
    byId("nothing-here").hidden = cards.size === 0;
    showScores();
  });
  project.on("scores", showScores);
  project.on("log", showPresent);
  player.on("frame", showPresent);
  tagger.on("change", showPresent);
  tagger.on("said", ({ category }) => cards.get(category)?.flash());
}
