// The keys that really apply, given that a category's key outranks a shortcut.

import { ACTIONS } from "../actions.js";
import { byId, setText } from "../dom.js";
import { spell } from "../keys.js";
import { preferences, savePreferences } from "../state/preferences.js";
import { warn } from "./notices.js";

const LIST = new Intl.ListFormat("en-GB");

/** An action's chords, without any that a category has taken. */
export const chordsLeft = ({ keys }, project) => keys.filter((chord) => !project.withKey([chord]));

const shortcutOn = (key) => Object.values(ACTIONS).find(({ keys }) => keys.includes(key));

/** Keeps tooltips true, and says so when a category takes a shortcut's key. */
export function showShortcuts({ project }) {
  const field = document.querySelector("#editor [name=key]");

  function titleButtons() {
    for (const button of document.querySelectorAll("[data-action]")) {
      const action = ACTIONS[button.dataset.action];
      const [chord] = chordsLeft(action, project);
      button.title = chord ? `${action.label} (${spell(chord)})` : action.label;
    }
  }

  /** Once for each category and key, however the category came by it. */
  function announceTaken() {
    const taken = [...project.categories.values()].filter(({ key }) => shortcutOn(key));
    const mark = ({ id, key }) => `${id} ${key}`;
    const news = taken.filter((each) => !preferences.takenKeys.includes(mark(each)));
    if (!news.length) return;
    savePreferences({ takenKeys: taken.map(mark) });
    const owners = LIST.format(news.map(({ key, name }) => `${spell(key)} tags “${name}”`));
    warn(`${owners}, so use ${LIST.format(news.map(({ key }) => alternativeTo(key)))}.`);
  }

  function adviseOnKey() {
    const key = field.value.toLowerCase();
    const isTaken = shortcutOn(key)?.keys.length > 1;
    const advice = isTaken && `${spell(key)} is also a shortcut. Use ${alternativeTo(key)}.`;
    setText(byId("key-advice"), advice || "");
  }

  titleButtons();
  project.on("categories", titleButtons);
  project.on("categories", announceTaken);
  field.addEventListener("input", adviseOnKey);
  byId("editor").addEventListener("focusin", adviseOnKey);
}

function alternativeTo(key) {
  const { label, keys } = shortcutOn(key);
  return `${spell(keys.at(-1))} for “${label}”`;
}
