import { byId, element, setText } from "../dom.js";

const KEPT_MEANWHILE = "Carry on, and keep this page open: it saves your work as soon as it can.";

/** Whether everything is saved and learnt, slow work, problems, and what can be undone. */
export function showStatus({ control, outbox, project, steps }) {
  function showSaving() {
    showState(byId("saving"), ...savingState(control, outbox));
    showProblems();
  }

  function showSteps() {
    byId("undo").disabled = !steps.done.length;
    byId("redo").disabled = !steps.undone.length;
  }

  function showLearning() {
    const { learning, task } = project.status;
    showState(byId("learning"), ...(learning ? ["busy", "Learning"] : ["done", "Learnt"]));
    byId("task").hidden = !task;
    if (task) {
      setText(byId("task-name"), task.name);
      byId("task-progress").value = task.done / task.total;
    }
    showProblems();
  }

  function showProblems() {
    const problems = control.answering ? [...project.status.problems] : [];
    if (outbox.delay) problems.unshift(`${outbox.delay} ${KEPT_MEANWHILE}`);
    if (byId("problems").textContent !== problems.join("")) {
      byId("problems").replaceChildren(...problems.map((text) => element("p", {}, text)));
    }
  }

  control.on("open", showSaving);
  control.on("close", showSaving);
  control.heartbeat.on("change", showSaving);
  outbox.on("change", showSaving);
  steps.on("change", showSteps);
  project.on("status", showLearning);
}

function savingState({ answering }, { size, delay }) {
  const kept = size ? `, ${size} to save` : "";
  if (!answering) return ["offline", `Offline${kept}`];
  if (!size) return ["done", "Saved"];
  return delay ? ["offline", `${size} not saved`] : ["busy", "Saving"];
}

function showState(lamp, state, text) {
  lamp.dataset.state = state;
  setText(lamp, text);
}
