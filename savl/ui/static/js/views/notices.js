// Passing messages. A warning stays until it is dismissed.

import { byId, instantiate } from "../dom.js";

const NOTICE_MS = 6000;
const OFFER_MS = 15_000;

let latestOffer = null;

function post(text, tone) {
  const notices = byId("notices");
  for (const old of notices.querySelectorAll("p")) {
    if (old.textContent === text) old.parentElement.remove();
  }
  const notice = instantiate("notice");
  const { root, message, dismiss } = notice;
  root.dataset.tone = tone;
  message.textContent = text;
  dismiss.addEventListener("click", () => root.remove());
  notices.append(root);
  return notice;
}

export function warn(text) {
  post(text, "warning");
}

export function inform(text) {
  const { root } = post(text, "news");
  setTimeout(() => root.remove(), NOTICE_MS);
}

/** News with a button that does `run`, if there is any. It takes the place of the last offer. */
export function offer(text, label, run) {
  latestOffer?.root.remove();
  latestOffer = post(text, "news");
  const { root, offer: button } = latestOffer;
  setTimeout(() => root.remove(), run ? OFFER_MS : NOTICE_MS);
  if (!run) return;
  Object.assign(button, { hidden: false, textContent: label });
  button.addEventListener("click", () => {
    root.remove();
    run();
  });
}

/** Press the button of the offer that is showing, if one is. */
export function takeOffer() {
  if (latestOffer?.root.isConnected) latestOffer.offer.click();
}
