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

  constructor() {
    super();
    new ResizeObserver(([{ contentRect }]) => {
      this.#box = contentRect;
      this.emit("resize");
    }).observe(this.#canvas);
  }

  /** The longest side, in the display's own pixels, at which a source fits. */
  sideFor({ width, height }) {
    const scale = Math.min(this.#box.width / width, this.#box.height / height) * devicePixelRatio;
    return clamp(Math.round(Math.max(width, height) * scale), SMALLEST_SIDE, LARGEST_SIDE);
  }

  draw(bitmap) {
    const { width, height } = bitmap;
    if (this.#canvas.width !== width || this.#canvas.height !== height) {
      Object.assign(this.#canvas, { width, height });
    }
    this.#context.drawImage(bitmap, 0, 0);
  }
}
