// Makes the models and the views, and introduces them.

import { bindButtons, bindKeyboard } from "./controls.js";
import { Link } from "./server/link.js";
import { Outbox } from "./server/outbox.js";
import { requestJson } from "./server/requests.js";
import { Player } from "./state/player.js";
import { Project } from "./state/project.js";
import { Tagger } from "./state/tagger.js";
import { reportWatching } from "./state/watching.js";
import { toSeconds } from "./time.js";
import { showCategories } from "./views/categories.js";
import { CategoryEditor } from "./views/category-editor.js";
import { Exporter } from "./views/exporter.js";
import { showFeedback } from "./views/feedback.js";
import { GoTo } from "./views/go-to.js";
import { Help } from "./views/help.js";
import { LogList } from "./views/log-list.js";
import { warn } from "./views/notices.js";
import { Screen } from "./views/screen.js";
import { showSources } from "./views/sources.js";
import { showStatus } from "./views/status.js";
import { Timeline } from "./views/timeline.js";
import { showTransport } from "./views/transport.js";

function start({ sources: described, formats, limits }) {
  const sources = described.map((source) => ({
    ...source,
    rate: toSeconds(source.rate),
    duration: toSeconds(source.duration),
    playhead: toSeconds(source.playhead),
  }));
  const control = new Link("control");
  const outbox = new Outbox(control);
  const player = new Player(new Link("pictures"), new Screen());
  const project = new Project(control, player);
  const tagger = new Tagger(player, outbox);
  const reportWatched = reportWatching(player, outbox);

  const models = { control, outbox, player, project, tagger };
  const parts = {
    ...models,
    editor: new CategoryEditor(models, limits),
    exporter: new Exporter(models, formats),
    goTo: new GoTo(models),
    help: new Help(models),
    log: new LogList(models),
    timeline: new Timeline(models),
  };
  for (const show of [showCategories, showFeedback, showStatus, showTransport]) show(parts);
  showSources(parts, sources);
  bindKeyboard(parts);
  bindButtons(parts);

  outbox.on("refusal", (reason) => warn(`Not saved. ${reason}`));
  player.on("problem", warn);
  control.on("problem", ({ problem }) => warn(problem));
  control.on("close", () => tagger.closeAll());
  document.addEventListener("visibilitychange", () => document.hidden && player.pause());
  addEventListener("pagehide", () => {
    tagger.closeAll();
    reportWatched();
  });
  addEventListener("beforeunload", (event) => {
    if (outbox.size && !control.online) event.preventDefault();
  });
}

requestJson("setup").then(start, (error) => warn(error.message));
