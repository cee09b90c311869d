// Makes the models and the views, and introduces them.

import { bindButtons, bindKeyboard } from "./controls.js";
import { Link } from "./server/link.js";
import { Outbox } from "./server/outbox.js";
import { requestJson } from "./server/requests.js";
import { Soundtrack } from "./server/soundtrack.js";
import { Channels } from "./state/channels.js";
import { KeyPages } from "./state/key-pages.js";
import { Organising } from "./state/organising.js";
import { Player } from "./state/player.js";
import { preferences } from "./state/preferences.js";
import { Project } from "./state/project.js";
import { ReviewQueue } from "./state/review-queue.js";
import { Steps } from "./state/steps.js";
import { Tagger } from "./state/tagger.js";
import { reportWatching } from "./state/watching.js";
import { Bin } from "./views/bin.js";
import { CategoryEditor } from "./views/category-editor.js";
import { EntryEditor } from "./views/entry-editor.js";
import { Exporter } from "./views/exporter.js";
import { showFeed } from "./views/feed.js";
import { showFeedback } from "./views/feedback.js";
import { GoTo } from "./views/go-to.js";
import { Help } from "./views/help.js";
import { Keypad } from "./views/keypad.js";
import { LogList } from "./views/log-list.js";
import { Loudspeaker } from "./views/loudspeaker.js";
import { Meters } from "./views/meters.js";
import { NoteEditor } from "./views/note-editor.js";
import { warn } from "./views/notices.js";
import { Organiser } from "./views/organiser/organiser.js";
import { Panel } from "./views/panels.js";
import { showReversals } from "./views/reversals.js";
import { showReview } from "./views/review.js";
import { Screen } from "./views/screen.js";
import { Search } from "./views/search.js";
import { Settings } from "./views/settings.js";
import { showShortcuts } from "./views/shortcuts.js";
import { Sources } from "./views/sources.js";
import { showStatus } from "./views/status.js";
import { Tabs } from "./views/tabs.js";
import { settleTouches } from "./views/tag-button.js";
import { Timeline } from "./views/timeline.js";
import { showTransport } from "./views/transport.js";

// Before anything measures the room that they leave.
const [, logPanel] = ["keypad", "log", "timeline"].map((name) => new Panel(name));

function start({ sources, formats, limits, warnings }) {
  const control = new Link("control");
  // Before the outbox listens, so that whatever it has kept is saved under the operator's name.
  control.on("open", () => control.send({ kind: "hello", operator: preferences.operator }));
  const outbox = new Outbox(control, limits.message);
  const steps = new Steps(control, outbox);
  const player = new Player(new Link("pictures"), new Screen());
  const project = new Project(control, player);
  // Before the tagger listens, so that it closes these presses with the rest.
  player.on("leave", settleTouches);
  const tagger = new Tagger(player, outbox, steps);
  const queue = new ReviewQueue({ player, project, outbox, steps });
  const organising = new Organising({ project, outbox });
  const reportWatched = reportWatching(player, outbox);

  const models = { control, outbox, player, project, queue, steps, tagger };
  const sound = new Link("sound");
  const soundtrack = new Soundtrack(sound);
  const channels = new Channels();
  const loudspeaker = new Loudspeaker({ player, channels, soundtrack });
  const tabs = new Tabs();
  const switcher = new Sources(models, sources);
  const notes = new NoteEditor(models, limits);
  const entryEditor = new EntryEditor({ ...models, notes }, limits);
  const parts = {
    ...models,
    channels,
    entryEditor,
    loudspeaker,
    notes,
    tabs,
    pages: new KeyPages(project),
    bin: new Bin({ ...models, sources: switcher }),
    editor: new CategoryEditor(models, limits),
    exporter: new Exporter(models, formats),
    goTo: new GoTo(models),
    help: new Help(models),
    log: new LogList({ ...models, entryEditor }),
    meters: new Meters({ player, channels, soundtrack }),
    search: new Search({ ...models, sources: switcher, tabs }, limits),
    settings: new Settings({ ...models, loudspeaker }, limits),
    sources: switcher,
    timeline: new Timeline({ ...models, entryEditor }),
  };
  parts.keypad = new Keypad(parts);
  parts.organiser = new Organiser({ ...parts, organising }, limits);
  for (const show of [
    showFeed,
    showFeedback,
    showReversals,
    showReview,
    showShortcuts,
    showStatus,
    showTransport,
  ]) {
    show(parts);
  }
  switcher.resume();
  bindKeyboard(parts);
  bindButtons(parts);

  outbox.on("refusal", (reason) => warn(`Not saved. ${reason}`));
  tabs.on("change", () => logPanel.unfold());
  player.on("problem", warn);
  for (const warning of warnings) warn(warning);
  for (const link of [control, sound]) link.on("problem", ({ problem }) => warn(problem));
  control.on("close", () => tagger.closeAll());
  addEventListener("pagehide", () => {
    tagger.closeAll();
    reportWatched();
  });
  addEventListener("beforeunload", (event) => {
    if (outbox.size && (outbox.delay || !control.online)) event.preventDefault();
  });
}

requestJson("setup", { operator: preferences.operator }).then(start, (error) =>
  warn(error.message),
);
