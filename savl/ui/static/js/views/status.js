import { byId, element, setText } from "../dom.js";

/** Whether everything is saved and learnt, slow work, problems, and what can be undone. */
export function showStatus({ control, outbox, project, steps }) {
  function showSaving() {
    const kept = outbox.size ? `, ${outbox.size} to save` : "";
    const [state, text] = !control.online
      ? ["offline", `Offline${kept}`]
      : outbox.size
        ? ["busy", "Saving"]
        : ["done", "Saved"];
    showState(byId("saving"), state, text);
  }

  function showSteps() {
    byId("undo").disabled = !steps.done.length;
    byId("redo").disabled = !steps.undone.length;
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
  steps.on("change", showSteps);
  project.on("status", showLearning);
}

function showState(lamp, state, text) {
  lamp.dataset.state = state;
  setText(lamp, text);
}
