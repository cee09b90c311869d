// Chooses the most generous arrangement of the keypad that keeps every category in sight.

const CARD_PIXELS = { narrowest: 260, widest: 520 };
const KEY_PIXELS = { narrowest: 72, widest: 220 };
const NAME_PIXELS = 13;
/** What a key needs beside its name, with its share of the gaps. */
const MARGIN_PIXELS = 24;

const pen = document.createElement("canvas").getContext("2d");

/** `css/keypad.css` says what each density looks like. The grid scrolls if none of them fits. */
export function fit(grid) {
  const names = [...grid.querySelectorAll("[data-part=name]")];
  if (!names.length || !grid.clientWidth) return;
  const narrowest = Math.max(
    KEY_PIXELS.narrowest,
    Math.max(...names.map(widestWord)) + MARGIN_PIXELS,
  );
  const unbroken = { ...KEY_PIXELS, narrowest: Math.min(narrowest, KEY_PIXELS.widest) };
  const choices = [
    ["cards", CARD_PIXELS],
    ["roomy", unbroken],
    ["tight", unbroken],
    ["packed", unbroken],
    ["packed", KEY_PIXELS],
  ];
  for (const [density, { narrowest, widest }] of choices) {
    grid.parentElement.dataset.density = density;
    const most = Math.max(1, Math.floor(grid.clientWidth / narrowest));
    const fewest = Math.min(most, Math.ceil(grid.clientWidth / widest));
    for (let columns = fewest; columns <= most; columns++) {
      setColumns(grid, columns);
      if (grid.scrollHeight <= grid.clientHeight) return;
    }
  }
  // If it must scroll in any case, words may as well be whole.
  setColumns(grid, Math.max(1, Math.floor(grid.clientWidth / unbroken.narrowest)));
}

function widestWord(name) {
  const { fontWeight, fontFamily } = getComputedStyle(name);
  pen.font = `${fontWeight} ${NAME_PIXELS}px ${fontFamily}`;
  return Math.max(...name.textContent.split(/[\s-]/).map((word) => pen.measureText(word).width));
}

function setColumns(grid, columns) {
  grid.style.setProperty("--columns", columns);
  for (const group of grid.querySelectorAll(".group")) {
    const size = group.firstElementChild.childElementCount;
    const rows = Math.ceil(size / columns);
    group.style.gridArea = `span ${rows} / span ${rows > 1 ? columns : size}`;
  }
}
