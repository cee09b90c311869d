// What a keyboard event means, whatever the layout, and how a key is written.

const CAPS = {
  Mod: navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

const FULL_STOP_CODE = 190;

const isCharacter = (key) => [...key].length === 1;

/** The characters that a press may stand for, likeliest first, regardless of Shift and Alt. */
export function characters({ key, code, keyCode }) {
  const typed = isCharacter(key) ? key.toLowerCase() : null;
  // The top row is digits even where it types "&" or "!".
  const digit = code.match(/^Digit(\d)$/)?.[1];
  // Only `keyCode` gives the layout's own Latin letter under Cyrillic, or under a Mac's Option key.
  const latin = String.fromCharCode(keyCode).match(/^[A-Z]$/)?.[0];
  const underAccent = key === "Dead" ? code.match(/^Key([A-Z])$/)?.[1] : null;
  const stop = keyCode === FULL_STOP_CODE ? "." : null;
  return [typed, digit, (latin ?? underAccent)?.toLowerCase(), stop].filter(Boolean);
}

/** The same press as the table of actions would write it. */
export function chords(event) {
  const mod = event.ctrlKey || event.metaKey ? "Mod+" : "";
  const shift = event.shiftKey ? "Shift+" : "";
  if (event.key === " ") return event.altKey ? [] : [`${mod}Space`];
  if (!isCharacter(event.key)) return event.altKey ? [] : [mod + shift + event.key];
  // Shift or AltGr may be how a symbol is typed, so they count only beside Ctrl or Cmd.
  const modifiers = mod && !event.altKey ? mod + shift : "";
  return characters(event).map((character) => modifiers + character);
}

/** The caps to show for a chord: "Mod+z" is Ctrl and Z. */
export function caps(chord) {
  return chord
    .split(/\+(?=.)/)
    .map((key) => CAPS[key] ?? (isCharacter(key) ? key.toUpperCase() : key));
}

/** A chord in running text: "Ctrl+Z". */
export const spell = (chord) => caps(chord).join("+");
