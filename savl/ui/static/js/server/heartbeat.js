import { Emitter } from "../emitter.js";

const MS_BETWEEN_CHECKS = 250;
/** Checks are counted, and not seconds, so that a page that was busy does not blame the link. */
const CHECKS_UNTIL_HUNG = 7;
const CHECKS_UNTIL_DEAD = 24;

/**
 * Notices a socket that has gone silent, which a browser takes minutes to report.
 * Emits "change" when `hung` does, and "dead" when the socket is not worth waiting for.
 */
export class Heartbeat extends Emitter {
  #silentChecks = 0;
  hung = false;

  constructor(link) {
    super();
    link.on("open", () => {
      link.send({ kind: "heartbeat" });
      this.heard();
    });
    setInterval(() => this.#check(), MS_BETWEEN_CHECKS);
  }

  /** Anything that the server sends will do. */
  heard() {
    this.#silentChecks = 0;
    this.#setHung(false);
  }

  #check() {
    this.#silentChecks += 1;
    if (this.#silentChecks === CHECKS_UNTIL_HUNG) this.#setHung(true);
    if (this.#silentChecks % CHECKS_UNTIL_DEAD === 0) this.emit("dead");
  }

  #setHung(hung) {
    if (hung === this.hung) return;
    this.hung = hung;
    this.emit("change");
  }
}
