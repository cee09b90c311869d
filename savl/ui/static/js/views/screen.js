import { byId } from "../dom.js";
import { Emitter } from "../emitter.js";
import { clamp } from "../time.js";

const SMALLEST_SIDE = 160;
const LARGEST_SIDE = 1920;

/** The canvas that shows the picture. Emits "resize". */
export class Screen extends Emitter {
  #canvas = byId("picture");
  #context = this.#canvas.getContext("2d", { alpha: false });
  #box = this.#canvas.getBoundingClientRect();
  #drawn = null;

  constructor() {
    super();
    new ResizeObserver(([{ contentRect }]) => {
      this.#box = contentRect;
      this.emit("resize");
    }).observe(this.#canvas);
  }

  /** The longest side, in the display's own pixels, that fits a source or its latest picture. */
  sideFor(source) {
    const side = Math.max(this.#fitted(source), this.#fitted(this.#drawn ?? source));
    return clamp(Math.round(side * devicePixelRatio), SMALLEST_SIDE, LARGEST_SIDE);
  }

  #fitted({ width, height }) {
    return Math.max(width, height) * Math.min(this.#box.width / width, this.#box.height / height);
  }

  clear() {
    this.#context.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
  }

  draw(bitmap) {
    const { width, height } = bitmap;
    if (this.#canvas.width !== width || this.#canvas.height !== height) {
      this.#drawn = { width, height };
      Object.assign(this.#canvas, this.#drawn);
    }
    this.#context.drawImage(bitmap, 0, 0);
  }
}
