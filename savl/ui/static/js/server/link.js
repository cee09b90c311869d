import { Emitter } from "../emitter.js";
import { Heartbeat } from "./heartbeat.js";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;
const TRY_AGAIN_LATER = 1013;

/** Half of an emoji, which cutting text to a length can leave, is not JSON to the server. */
export const serialise = (message) =>
  JSON.stringify(message, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));

/** A socket that reconnects. Emits "open", "close", "packet", and each message by its kind. */
export class Link extends Emitter {
  #url;
  #socket;
  #retry = FIRST_RETRY_MS;
  online = false;
  heartbeat = new Heartbeat(this);

  constructor(path) {
    super();
    this.#url = new URL(path, location.href.replace(/^http/, "ws"));
    this.heartbeat.on("dead", () => this.#abandon());
    // What is sent on "close" then still arrives, since the server waits for `hangUp`.
    this.on("stopping", () => this.#goOffline());
    this.#connect();
  }

  /** Whether the server is answering. A link that has hung is still `online` for a while. */
  get answering() {
    return this.online && !this.heartbeat.hung;
  }

  /** Lost if the link is down. What must arrive goes through the outbox. */
  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(serialise(message));
  }

  hangUp() {
    this.#socket.close();
  }

  /** Closing waits for the server's reply, so the next connection does not wait for that. */
  #abandon() {
    const socket = this.#socket;
    if (socket.readyState === WebSocket.CLOSED) return; // A retry is already due.
    const { onclose } = socket;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    onclose({});
  }

  #goOffline() {
    if (!this.online) return;
    this.online = false;
    this.emit("close");
  }

  #connect() {
    this.#socket = new WebSocket(this.#url);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => {
      this.online = true;
      this.#retry = FIRST_RETRY_MS;
      this.emit("open");
    };
    this.#socket.onmessage = ({ data }) => {
      this.heartbeat.heard();
      if (data instanceof ArrayBuffer) return this.emit("packet", data);
      const message = JSON.parse(data);
      this.emit(message.kind, message);
    };
    this.#socket.onclose = ({ code, reason }) => {
      if (code === TRY_AGAIN_LATER) {
        this.#retry = LONGEST_RETRY_MS;
        this.emit("problem", { problem: reason });
      }
      this.#goOffline();
      setTimeout(() => this.#connect(), this.#retry);
      this.#retry = Math.min(this.#retry * 2, LONGEST_RETRY_MS);
    };
  }
}
