import { Emitter } from "../emitter.js";
import { serialise } from "./link.js";

const STORAGE_KEY = `outbox ${location.pathname}`;
const ID_WORDS = 4;
const TOO_LARGE = "That is too much to change at once. Do it in parts.";

/**
 * Keeps each action, through reconnections and reloads, until the server has answered it.
 * Emits "sent", "change", and "refusal" with the reason why an action was not saved.
 */
export class Outbox extends Emitter {
  #link;
  #mostBytes;
  #unanswered = new Map(JSON.parse(sessionStorage.getItem(STORAGE_KEY)));
  #askers = new Map();
  /** Why the server is holding actions that it cannot save yet, such as a full disk. */
  delay = null;

  constructor(link, mostBytes) {
    super();
    this.#link = link;
    this.#mostBytes = mostBytes;
    link.on("open", () => {
      this.#delayed(null);
      for (const [id, action] of this.#unanswered) link.send({ kind: "act", id, action });
    });
    link.on("answer", ({ id, refusal }) => this.#settle(id, refusal));
    link.on("delay", ({ cause }) => this.#delayed(cause));
    link.on("stopping", () => this.emptied().then(() => link.hangUp()));
  }

  get size() {
    return this.#unanswered.size;
  }

  /** Returns the action's id. */
  send(action) {
    const id = crypto.getRandomValues(new Uint32Array(ID_WORDS)).join("-");
    const message = { kind: "act", id, action };
    if (new TextEncoder().encode(serialise(message)).length > this.#mostBytes) {
      // Kept, it would break each new connection, and nothing behind it would ever be saved.
      queueMicrotask(() => this.#settle(id, TOO_LARGE));
      return id;
    }
    this.#unanswered.set(id, action);
    this.#link.send(message);
    this.emit("sent", { id, action });
    this.#changed();
    return id;
  }

  /** Like `send`, for a caller that shows the refusal itself. Resolves to it, or to null. */
  ask(action) {
    return new Promise((resolve) => this.#askers.set(this.send(action), resolve));
  }

  /** Like `ask`, but a refusal is thrown. */
  async insist(action) {
    const refusal = await this.ask(action);
    if (refusal) throw new Error(refusal);
  }

  /** Resolves once everything is answered, or cannot be for now. */
  async emptied() {
    while (this.size && !this.delay) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
  }

  #settle(id, refusal) {
    if (this.#askers.has(id)) this.#askers.get(id)(refusal);
    else if (refusal) this.emit("refusal", refusal);
    this.#askers.delete(id);
    this.#unanswered.delete(id);
    this.#changed();
  }

  #delayed(cause) {
    if (cause === this.delay) return;
    this.delay = cause;
    this.emit("change");
  }

  #changed() {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...this.#unanswered]));
    this.emit("change");
  }
}
