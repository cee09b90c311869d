import { stays } from "./shelf.js";

/** Moves the keyboard's place through the tree and the shelves, as they lie on the screen. */
export class Roving {
  #tree;
  #shelves;

  constructor(tree, shelves) {
    this.#tree = tree;
    this.#shelves = shelves;
  }

  /** The shelf that holds the focus, if one does. */
  get #shelf() {
    return this.#shelves.find((shelf) => shelf.hasFocus);
  }

  get isOnShelf() {
    return Boolean(this.#shelf);
  }

  focusPicked() {
    for (const shelf of this.#shelves) shelf.focusPicked();
  }

  pickAll() {
    this.#shelf?.pickAll();
  }

  turn(by) {
    this.#shelf?.turn(by);
  }

  /** `chord` ends in an arrow, and with Shift picks every picture on the way. */
  move(chord) {
    const by = /Left|Up/.test(chord) ? -1 : 1;
    const sideways = /Left|Right/.test(chord);
    const here = document.activeElement;
    const inSight = this.#shelves.flatMap(({ tiles }) => tiles).filter((tile) => tile.offsetParent);
    const tiles = inSight.filter((tile) => tile === here || stays(tile));
    const extend = chord.startsWith("Shift");
    if (!this.#shelf) {
      if (!sideways) this.#tree.step(by);
      else if (by > 0) this.#reach(tiles[0]);
      return;
    }
    if (here === this.#shelf.root) {
      if (sideways && by < 0) return this.#tree.focus();
      const next = sideways ? tiles[0] : inNextRow(tiles, here, by);
      return this.#reach(this.#shelf.tiles.find(stays) ?? next);
    }
    const atEdge = here.offsetLeft <= inSight[0].offsetLeft;
    if (sideways && by < 0 && atEdge && !extend) return this.#tree.focus();
    this.#reach(sideways ? tiles[tiles.indexOf(here) + by] : inNextRow(tiles, here, by), extend);
  }

  #reach(tile, extend) {
    for (const shelf of this.#shelves) shelf.reach(tile, extend);
  }
}

function inNextRow(tiles, here, by) {
  const from = here.getBoundingClientRect();
  const [nearest] = tiles
    .map((tile) => {
      const { x, y } = tile.getBoundingClientRect();
      return { tile, down: Math.round((y - from.y) * by), across: Math.abs(x - from.x) };
    })
    .filter(({ down }) => down > 0)
    .sort((a, b) => a.down - b.down || a.across - b.across);
  return nearest?.tile;
}
