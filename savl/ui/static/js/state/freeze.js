// Whether the picture has stopped by accident, and why.

/** A shorter hitch is not worth a word over the picture. */
const SECONDS_UNTIL_FROZEN = 1.5;

/**
 * Why the picture has been still for over `seconds` when it should be moving: "offline", "lost"
 * (the source's signal), "ended" or "stalled". Otherwise null.
 */
export function freezeCause({ control, player, project }, seconds = SECONDS_UNTIL_FROZEN) {
  const { feed } = project;
  const isLost =
    player.following && (player.shown?.stale || (feed?.receiving === false && !feed.ended));
  if (!isLost && !player.interrupted && player.overdue <= seconds) return null;
  if (!control.answering || !player.link.answering) return "offline";
  if (feed?.ended && player.interrupted) return "ended";
  return isLost ? "lost" : "stalled";
}
