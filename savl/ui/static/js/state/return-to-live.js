/** Pause while the page is out of sight, and go back to live after whatever interrupted it. */
export function returnToLive({ player, project }) {
  function resume() {
    if (player.interrupted && player.source.live && !document.hidden) player.goToEnd();
  }

  document.addEventListener("visibilitychange", () =>
    document.hidden ? player.interrupt() : resume(),
  );
  project.on("status", resume);
}
