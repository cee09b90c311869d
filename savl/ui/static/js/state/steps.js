import { Emitter } from "../emitter.js";

const UNDOABLE = new Set([
  ...["tag", "deny", "revise", "delete", "split", "join", "accept-all"],
  ...["save-category", "move-category", "merge-categories", "split-category", "remove-category"],
  ...["found-category", "file-pictures", "reject-suggestions", "forget-examples"],
  ...["weigh-example", "set-stills-aside"],
  ...["add-note", "change-note", "change-category", "set-timecodes", "mark-reviewed"],
]);

/**
 * The ids of the actions that the operator can undo and redo, latest last. An undo names its
 * target, so one that is delivered late or twice can never take back something else.
 *
 * Emits "change", "undoing" with the target, "said", and "reversed" with what the server says that
 * an undo or a redo has changed.
 */
export class Steps extends Emitter {
  #outbox;
  done = [];
  undone = [];

  constructor(link, outbox) {
    super();
    this.#outbox = outbox;
    outbox.on("sent", ({ id, action }) => {
      if (UNDOABLE.has(action.kind)) this.#set({ done: [...this.done, id], undone: [] });
    });
    // While actions are on their way, the page knows more than the server does.
    for (const kind of ["welcome", "answer"]) {
      link.on(kind, ({ steps }) => steps && !outbox.size && this.#set(steps));
    }
    link.on("answer", ({ reversal }) => reversal && this.emit("reversed", reversal));
  }

  undo() {
    this.emit("undoing", this.done.at(-1));
    this.#move("undo", this.done, this.undone);
  }

  redo() {
    this.#move("redo", this.undone, this.done);
  }

  #move(kind, from, to) {
    const target = from.pop();
    if (!target) return;
    to.push(target);
    this.#outbox.send({ kind, target });
    this.emit("said", { what: kind });
    this.emit("change");
  }

  #set({ done, undone }) {
    Object.assign(this, { done, undone });
    this.emit("change");
  }
}
