const FASTEST_ATTENTIVE_SPEED = 2;
const SECONDS_BETWEEN_REPORTS = 5;
const SHORTEST_SECONDS = 0.5;
const MOST_SECONDS_MISSED = 0.5;

/** Report the spans that the operator saw play. Returns how to report the current one early. */
export function reportWatching(player, outbox) {
  let first = null;
  let last = null;

  function report() {
    if (first && last.until - first.from >= SHORTEST_SECONDS) {
      outbox.send({ kind: "watched", source: first.source, start: first.time, end: last.end });
    }
    first = null;
  }

  player.on("frame", (frame) => {
    const { playing, reverse, speed } = player;
    if (!playing || reverse || speed > FASTEST_ATTENTIVE_SPEED || document.hidden) return;
    // A page that has fallen behind a live source leaps over footage that nobody saw.
    if (first && frame.from - last.until > MOST_SECONDS_MISSED) report();
    first ??= frame;
    last = frame;
    if (last.until - first.from >= SECONDS_BETWEEN_REPORTS) report();
  });
  player.on("leave", report);
  player.on("change", report);
  return report;
}
