// Every named action and its keys. Buttons (`data-action`), the keyboard and the help all read this.

import { JUST_BEFORE } from "./state/player.js";
import { countUpTo } from "./time.js";
import { takeOffer } from "./views/notices.js";

const SKIP_SECONDS = 5;
/** Without it, going back during playback would keep landing on the same cut. */
const GRACE_SECONDS = 0.5;
const ZOOM_STEP = 2;

function seekBack(player, times) {
  const before = player.position - (player.playing ? GRACE_SECONDS : JUST_BEFORE);
  player.seekBack(times[countUpTo(times, before) - 1] ?? 0);
}

function seekOn(player, times) {
  // A time may lie within the shown frame, and seeking to it would then go nowhere.
  const next = times[countUpTo(times, player.position + 1 / player.source.rate - JUST_BEFORE)];
  if (next !== undefined) player.seek(next);
}

const whileOrganising = ({ organiser }) => organiser.hasKeys;

/** One of the organiser's commands. None has a bare letter, which a category could take. */
function command(name, label, ...keys) {
  return { label, keys, when: whileOrganising, run: ({ organiser }) => organiser.run(name) };
}

const rove = ({ organiser }, chord) => organiser.roving.move(chord);

function roving(label, keys, run) {
  return { label, keys, repeat: true, when: whileOrganising, run };
}

/**
 * By group, then name. `Mod` is Ctrl or Cmd. Only actions that `repeat` do so when held. One with
 * a `when` has its keys only then, and takes them from any other.
 */
export const GROUPS = {
  Logging: {
    nothingHere: { label: "Nothing here", keys: ["0"], run: ({ tagger }) => tagger.deny(null) },
    undo: { label: "Undo", keys: ["Mod+z"], run: ({ steps }) => steps.undo() },
    redo: { label: "Redo", keys: ["Mod+Shift+z", "Mod+y"], run: ({ steps }) => steps.redo() },
    goThere: { label: "Go to what was undone", keys: ["F4"], run: takeOffer },
    note: { label: "Write a note", keys: ["m", "Mod+i"], run: ({ notes }) => notes.open() },
    editEntry: {
      label: "Edit the entry here",
      keys: ["e", "F2"],
      run: ({ entryEditor }) => entryEditor.openHere(),
    },
    splitEntry: {
      label: "Split it at the playhead",
      keys: ["F8"],
      run: ({ entryEditor }) => entryEditor.splitHere(),
    },
    joinEntry: {
      label: "Join it with the next",
      keys: ["F9"],
      run: ({ entryEditor }) => entryEditor.joinHere(),
    },
    addCategory: {
      label: "Add a category",
      keys: ["n", "Mod+Shift+a"],
      run: ({ editor }) => editor.open(),
    },
    export: { label: "Export", keys: ["Mod+e"], run: ({ exporter }) => exporter.open() },
    settings: { label: "Settings", keys: [",", "Mod+,"], run: ({ settings }) => settings.open() },
    help: { label: "List the keys", keys: ["?", "F1"], run: ({ help }) => help.open() },
  },
  Checking: {
    review: { label: "Review", keys: ["r", "Mod+u"], run: ({ tabs }) => tabs.show("review") },
    accept: { label: "Accept, in review", keys: ["Enter"], run: ({ queue }) => queue.accept() },
    reject: {
      label: "Reject, in review",
      keys: ["Backspace", "Delete"],
      run: ({ queue }) => queue.reject(),
    },
    search: { label: "Search", keys: ["/", "Mod+f"], run: ({ search }) => search.open() },
    searchLike: {
      label: "More like this frame",
      keys: ["f", "Mod+Shift+f"],
      run: ({ search }) => search.likeThisFrame(),
    },
    bin: { label: "The project’s sources", keys: ["b", "Mod+b"], run: ({ bin }) => bin.open() },
    markReviewed: {
      label: "Mark this source reviewed",
      keys: ["Mod+Enter"],
      run: ({ bin }) => bin.toggleReviewed(),
    },
    showLog: { label: "Back to the log", keys: ["Escape"], run: ({ tabs }) => tabs.show("log") },
  },
  Playing: {
    playOrPause: {
      label: "Play or pause",
      keys: ["Space"],
      run: ({ player }) => (player.playing ? player.pause() : player.play()),
    },
    shuttle: {
      label: "Play, then faster",
      keys: ["l", "Mod+l"],
      run: ({ player }) => player.shuttle(false),
    },
    shuttleBack: {
      label: "Reverse, then faster",
      keys: ["j", "Mod+j"],
      run: ({ player }) => player.shuttle(true),
    },
    stop: {
      label: "Pause and reset the speed",
      keys: ["k", "Mod+k"],
      run: ({ player }) => {
        player.pause();
        player.setSpeed(1);
      },
    },
    slower: {
      label: "Slower",
      keys: ["[", "Mod+ArrowLeft"],
      run: ({ player }) => player.shiftSpeed(-1),
    },
    faster: {
      label: "Faster",
      keys: ["]", "Mod+ArrowRight"],
      run: ({ player }) => player.shiftSpeed(1),
    },
    mute: {
      label: "Mute",
      keys: ["s", "Mod+Shift+s"],
      run: ({ loudspeaker }) => loudspeaker.toggle(),
    },
    soloNext: {
      label: "Solo the next sound channel",
      keys: ["c", "Mod+Shift+x"],
      run: ({ channels }) => channels.soloNext(),
    },
    zoomIn: {
      label: "Zoom in",
      keys: ["+", "=", "Mod+ArrowUp"],
      run: ({ timeline }) => timeline.zoom(ZOOM_STEP),
    },
    zoomOut: {
      label: "Zoom out",
      keys: ["-", "Mod+ArrowDown"],
      run: ({ timeline }) => timeline.zoom(1 / ZOOM_STEP),
    },
  },
  Moving: {
    previousFrame: {
      label: "Previous frame",
      keys: ["ArrowLeft"],
      repeat: true,
      run: ({ player }) => player.step(-1),
    },
    nextFrame: {
      label: "Next frame",
      keys: ["ArrowRight"],
      repeat: true,
      run: ({ player }) => player.step(1),
    },
    skipBack: {
      label: `Back ${SKIP_SECONDS} seconds`,
      keys: ["Shift+ArrowLeft"],
      repeat: true,
      run: ({ player }) => player.seekBack(player.position - SKIP_SECONDS),
    },
    skipOn: {
      label: `On ${SKIP_SECONDS} seconds`,
      keys: ["Shift+ArrowRight"],
      repeat: true,
      run: ({ player }) => player.seek(player.position + SKIP_SECONDS),
    },
    previousCut: {
      label: "Previous cut",
      keys: ["ArrowUp"],
      repeat: true,
      run: ({ player, project }) => project.whenCurrent(() => seekBack(player, project.cuts)),
    },
    nextCut: {
      label: "Next cut",
      keys: ["ArrowDown"],
      repeat: true,
      run: ({ player, project }) => project.whenCurrent(() => seekOn(player, project.cuts)),
    },
    previousEntry: {
      label: "Previous entry",
      keys: ["Shift+ArrowUp"],
      repeat: true,
      run: ({ player, project }) =>
        project.whenCurrent(() => seekBack(player, project.entries.starts)),
    },
    nextEntry: {
      label: "Next entry",
      keys: ["Shift+ArrowDown"],
      repeat: true,
      run: ({ player, project }) =>
        project.whenCurrent(() => seekOn(player, project.entries.starts)),
    },
    start: { label: "First frame", keys: ["Home"], run: ({ player }) => player.seek(0) },
    end: {
      label: "Last frame, or back to live",
      keys: ["End"],
      run: ({ player }) => player.goToEnd(),
    },
    nextSource: {
      label: "Next camera, or source to review",
      keys: ["PageDown"],
      run: ({ bin }) => bin.openNext(),
    },
    goTo: { label: "Go to timecode", keys: ["g", "Mod+g"], run: ({ goTo }) => goTo.open() },
  },
  Organising: {
    organise: {
      label: "Organiser",
      keys: ["o", "Mod+o"],
      run: ({ organiser }) => organiser.toggle(),
    },
    rove: roving("Along", ["ArrowLeft", "ArrowRight"], rove),
    roveRows: roving("Up and down", ["ArrowUp", "ArrowDown"], rove),
    pickMore: roving("Pick more", ["Shift+ArrowLeft", "Shift+ArrowRight"], rove),
    pickAll: roving("Pick the page", ["Mod+a"], ({ organiser }) => organiser.roving.pickAll()),
    turnPage: roving("Turn it", ["PageUp", "PageDown"], ({ organiser }, chord) =>
      organiser.roving.turn(chord === "PageUp" ? -1 : 1),
    ),
    acceptPicked: command("accept", "Take the suggestion", "Enter"),
    keepPicked: command("keep", "Keep it where it is", "Mod+d"),
    playPicked: command("play", "Go to this frame", "Shift+Enter"),
    movePicked: command("move", "Move, or nest", "Mod+x"),
    discardPicked: command("discard", "Take out", "Backspace", "Delete"),
    foundCategory: command("found", "New category from these", "Mod+g"),
    weighExample: command("weigh", "Appearance or shape", "Mod+b"),
    splitCategory: command("split", "Split the category", "Mod+k"),
    mergeCategory: command("merge", "Merge it", "Mod+j"),
    editCategory: command("edit", "Rename or edit it", "F2"),
    leaveOrganiser: command("back", "Back", "Escape"),
  },
};

export const ACTIONS = Object.assign({}, ...Object.values(GROUPS));
