import { byId, element, setText } from "../dom.js";

/** Whether everything is saved and learnt, slow work, problems, and what can be undone. */
export function showStatus({ control, outbox, project }) {
  function showSaving() {
    const kept = outbox.size ? `, ${outbox.size} to save` : "";
    const [state, text] = !control.online
      ? ["offline", `Offline${kept}`]
      : outbox.size
        ? ["busy", "Saving"]
        : ["done", "Saved"];
    showState(byId("saving"), state, text);
    // Actions on their way may have made either possible.
    byId("undo").disabled = !project.status.undoable && !outbox.size;
    byId("redo").disabled = !project.status.redoable;
  }

  function showLearning() {
    const { learning, task, problems } = project.status;
    showState(byId("learning"), ...(learning ? ["busy", "Learning"] : ["done", "Learnt"]));
    byId("task").hidden = !task;
    if (task) {
      setText(byId("task-name"), task.name);
      byId("task-progress").value = task.done / task.total;
    }
    if (byId("problems").textContent !== problems.join("")) {
      byId("problems").replaceChildren(...problems.map((text) => element("p", {}, text)));
    }
  }

  control.on("open", showSaving);
  control.on("close", showSaving);
  outbox.on("change", showSaving);
  project.on("status", showSaving);
  project.on("status", showLearning);
}

function showState(lamp, state, text) {
  lamp.dataset.state = state;
  setText(lamp, text);
}
