// A button that does what a category's key does, for as long as it is held.

/** A finger that strays further is swiping. */
const SLOP_PIXELS = 10;
/** A finger that has rested for this long is holding. */
const REST_MS = 500;
/** A touch this soon after scrolling is there to stop it. */
const COASTING_MS = 100;

let lastScroll = { target: null, timeStamp: 0 };
addEventListener("scroll", (event) => (lastScroll = event), true);

/** For each touch that may yet turn out to be a swipe, how to decide whether it was meant. */
const waiting = new Set();

/** Take each finger that is down as a press, before its frame is left behind. */
export function settleTouches() {
  for (const decide of waiting) decide(true);
}

export function bindTagButton(button, id, tagger) {
  let undecided = null;
  let isPressed = false;

  function press(how) {
    isPressed = true;
    tagger.press(id, how);
  }

  function decide(isMeant) {
    if (!undecided) return;
    const { timer, how } = undecided;
    clearTimeout(timer);
    undecided = null;
    waiting.delete(decide);
    delete button.dataset.touched;
    if (isMeant) press(how);
  }

  button.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || undecided) return;
    button.setPointerCapture(event.pointerId);
    const { shiftKey, altKey } = event;
    // However late it is decided, a press belongs to the frame that was shown as it landed.
    const how = { shiftKey, altKey, frame: tagger.frame };
    if (event.pointerType === "mouse") return press(how);
    if (stopsScrolling(event)) return;
    undecided = { landing: event, how, timer: setTimeout(decide, REST_MS, true) };
    waiting.add(decide);
    button.dataset.touched = "";
  });
  button.addEventListener("pointermove", (event) => {
    if (undecided && distance(event, undecided.landing) > SLOP_PIXELS) decide(false);
  });
  button.addEventListener("pointercancel", () => decide(false));
  button.addEventListener("pointerup", () => decide(true));
  button.addEventListener("lostpointercapture", () => {
    decide(false);
    if (isPressed) tagger.release(id);
    isPressed = false;
  });
  // Once it is a hold, a finger that wanders neither scrolls nor lets go.
  button.addEventListener("touchmove", (event) => isPressed && event.preventDefault());
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  button.addEventListener("click", ({ detail, shiftKey, altKey }) => {
    // A click with no pointer behind it comes from Enter or from assistive technology.
    if (detail !== 0) return;
    tagger.press(id, { shiftKey, altKey });
    tagger.release(id);
  });
}

const distance = (one, other) =>
  Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

const stopsScrolling = ({ target, timeStamp }) =>
  timeStamp - lastScroll.timeStamp < COASTING_MS && lastScroll.target?.contains(target);
