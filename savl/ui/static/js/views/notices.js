// Passing messages. A warning stays until it is dismissed.

import { byId, instantiate } from "../dom.js";

const NOTICE_MS = 6000;

function post(text, tone) {
  const notices = byId("notices");
  for (const old of notices.querySelectorAll("p")) {
    if (old.textContent === text) old.parentElement.remove();
  }
  const { root, message, dismiss } = instantiate("notice");
  root.dataset.tone = tone;
  message.textContent = text;
  dismiss.addEventListener("click", () => root.remove());
  notices.append(root);
  return root;
}

export function warn(text) {
  post(text, "warning");
}

export function inform(text) {
  const notice = post(text, "news");
  setTimeout(() => notice.remove(), NOTICE_MS);
}
