// The start page: gathers a choice, follows its progress, and then reloads as the console.

import { byId, setText } from "../dom.js";
import { post, requestJson } from "../server/requests.js";
import { sleep } from "../time.js";
import { chosenFeed, offerDevices } from "../views/devices.js";
import { FileChooser } from "../views/file-chooser.js";
import { KeptFeeds } from "./kept-feeds.js";

const MS_BETWEEN_POLLS = 200;
const MOST_LIST_BYTES = 2_000_000;
const RECOGNISERS = {
  neural: "knows subjects by name",
  sift: "needs no download",
  pyramid: "weighs shape beside appearance",
  paper: "the published method",
};

const form = document.querySelector("form");
const fields = form.elements;
let loaded = null;
const complain = ({ message }) => setText(form.querySelector("[role=alert]"), message);

function offer(choices) {
  const { project, recognisers, categories, sources, feeds, resume } = choices;
  setText(byId("project"), project);
  offerDevices(fields, choices);
  const kept = new KeptFeeds(feeds);
  fields.fresh.checked = !resume;
  byId("fresh").hidden = !sources.length;
  const described = (name) => (name in RECOGNISERS ? `${name}: ${RECOGNISERS[name]}` : name);
  fields.recogniser.append(...recognisers.map((name) => new Option(described(name), name)));
  fields.recogniser.disabled = recognisers.length === 1;
  byId("known").hidden = !categories.length;
  setText(byId("known"), `The project has ${categories.join(", ")}.`);
  if (categories.length) fields.categories.placeholder = "More categories, if any";
  const chooser = new FileChooser(complain);
  chooser.offer(choices);

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // The rest of the project comes too, so that it can be searched and resumed.
    const rest = sources
      .filter(({ allowed }) => allowed)
      .sort((one, other) => one.reviewed - other.reviewed);
    const choice = {
      files: [...new Set([...chooser.chosen, ...rest.map(({ path }) => path)])],
      ...chosenFeed(fields),
      feeds: kept.chosen,
      categories: fields.categories.value.split("\n").filter((line) => line.trim()),
      loaded,
      recogniser: fields.recogniser.disabled ? null : fields.recogniser.value,
    };
    whileBusy(() => post("start", choice).then(follow));
  });
}

async function whileBusy(work) {
  const button = form.querySelector("[type=submit]");
  complain({ message: "" });
  button.disabled = true;
  await work().catch(complain);
  button.disabled = false;
  byId("task").hidden = true;
}

async function follow() {
  const { busy, task, problem } = await requestJson("start/progress");
  if (problem) throw new Error(problem);
  if (!busy) return location.reload();
  byId("task").hidden = false;
  setText(byId("task-name"), task?.name ?? "Opening");
  if (task?.done) byId("task-progress").value = task.done / task.total;
  else byId("task-progress").removeAttribute("value");
  await sleep(MS_BETWEEN_POLLS);
  return follow();
}

async function loadList({ target }) {
  const [file] = target.files;
  target.value = "";
  if (file.size > MOST_LIST_BYTES) throw new Error(`${file.name} is too long for a list.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const answer = await post("start/list", { name: file.name, content });
  const { lines, warnings } = await answer.json();
  loaded = { name: file.name, content };
  fields.categories.value = lines.join("\n");
  complain({ message: warnings.join(" ") });
}

byId("load").addEventListener("click", () => byId("list").click());
byId("list").addEventListener("change", (event) => loadList(event).catch(complain));
whileBusy(async () => {
  offer(await requestJson("start/choices"));
  // The page may have been reloaded during a download.
  if ((await requestJson("start/progress")).busy) await follow();
});
