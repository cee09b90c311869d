// What belongs to the person at this page, not to the project. A new tab starts from the last used.

function remembered(key, fallback) {
  const value = JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key)) ?? fallback;
  sessionStorage.setItem(key, JSON.stringify(value));
  return value;
}

export const preferences = {
  operator: remembered("operator", ""),
  reactionSeconds: remembered("reactionSeconds", 0),
  muted: remembered("muted", false),
  volume: remembered("volume", 1),
  channels: remembered("channels", []),
  /** By layout and panel: whether it is folded, and its share of the console. */
  panels: remembered("panels", {}),
  /** The shortcuts that the operator has been told are taken. */
  takenKeys: remembered("takenKeys", []),
};

export function savePreferences(changes) {
  Object.assign(preferences, changes);
  for (const [key, value] of Object.entries(changes)) {
    for (const storage of [sessionStorage, localStorage])
      storage.setItem(key, JSON.stringify(value));
  }
}
