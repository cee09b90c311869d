import { byId, element, setText } from "../dom.js";
import { TimelineDetail } from "../server/timeline-detail.js";
import { clamp } from "../time.js";
import { EdgeDragging } from "./edge-dragging.js";
import { Filmstrip } from "./filmstrip.js";
import { percent } from "./standing.js";
import { paintLanes, paintRuler } from "./timeline-paint.js";

const NARROWEST_SECONDS = 2;
/** Where the playhead is put, as a share of the width, when it runs out of sight. */
const LEAD_IN = 0.1;
const WHEEL_PIXELS_TO_DOUBLE = 200;
/** A live source's timeline is lengthened in steps, so that it is not forever on the move. */
const LIVE_STEP_SECONDS = 30;

/** A lane for each category under a ruler. Only the playhead and open presses move each frame. */
export class Timeline {
  #ruler = byId("ruler");
  #detail = new TimelineDetail();
  #filmstrip;
  #edges;
  #player;
  #project;
  #tagger;
  #source = null;
  /** The seconds that it has room for. */
  #length = 1;
  /** The stretch in sight, in seconds, and its width in pixels. */
  #scale = { from: 0, span: 1, width: 1 };
  #paintIsDue = false;

  constructor(parts) {
    const { player, project, tagger } = parts;
    this.#edges = new EdgeDragging(parts);
    this.#filmstrip = new Filmstrip(player);
    this.#player = player;
    this.#project = project;
    this.#tagger = tagger;
    project.on("categories", () => this.#nameLanes());
    project.on("footage", () => {
      this.#fitLength();
      this.#showAnalysed();
    });
    for (const type of ["categories", "footage", "log"]) project.on(type, () => this.#paintSoon());
    project.on("status", () => this.#refreshDetail());
    this.#detail.on("change", () => this.#paintSoon());
    player.on("change", () => this.#fitNewSource());
    player.on("frame", () => this.#follow());
    tagger.on("change", () => this.#placeOverlays());
    this.#edges.on("change", () => this.#placeOverlays());
    new ResizeObserver(([{ contentRect }]) => {
      this.#scale.width = contentRect.width;
      this.#refreshDetail();
      this.#paintSoon();
    }).observe(this.#ruler);
    for (const surface of [this.#ruler, byId("filmstrip"), byId("lanes")]) {
      this.#listenTo(surface);
    }
    this.#listenToLanes(byId("lanes"), parts.entryEditor);
  }

  /** Magnify by `factor`, keeping the moment `about` where it is. */
  zoom(factor, about = this.#player.position) {
    const { from, span } = this.#scale;
    const zoomed = clamp(span / factor, Math.min(NARROWEST_SECONDS, this.#length), this.#length);
    this.#show(about - ((about - from) * zoomed) / span, zoomed);
  }

  #listenTo(surface) {
    surface.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      this.#player.seek(this.#timeAt(event));
    });
    surface.addEventListener("pointermove", (event) => {
      if (!surface.hasPointerCapture(event.pointerId)) return;
      if (!this.#edges.drag(this.#placeOf(event))) this.#player.seek(this.#timeAt(event));
    });
    const onWheel = (event) => {
      const { from, span, width } = this.#scale;
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        this.zoom(2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE), this.#timeAt(event));
      } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        event.preventDefault();
        this.#show(from + (event.deltaX / width) * span, span);
      }
    };
    surface.addEventListener("wheel", onWheel, { passive: false });
  }

  #listenToLanes(lanes, entryEditor) {
    lanes.addEventListener("pointerdown", (event) => {
      if (event.button === 0) this.#edges.grab(this.#placeOf(event), event);
    });
    lanes.addEventListener("pointermove", (event) => {
      if (lanes.hasPointerCapture(event.pointerId)) return;
      lanes.classList.toggle("at-edge", Boolean(this.#edges.edgeAt(this.#placeOf(event), event)));
    });
    lanes.addEventListener("pointerup", () => this.#edges.drop());
    lanes.addEventListener("pointercancel", () => this.#edges.cancel());
    lanes.addEventListener("dblclick", (event) => {
      const { category, seconds } = this.#placeOf(event);
      const entry = this.#project.entries.during(seconds).findLast((e) => e.category === category);
      if (entry) entryEditor.open(entry);
    });
  }

  #timeAt({ offsetX }) {
    const { from, span, width } = this.#scale;
    return from + clamp(offsetX / width, 0, 1) * span;
  }

  /** The moment and the lane that a pointer is on. */
  #placeOf(event) {
    const height = Number.parseFloat(
      getComputedStyle(this.#ruler).getPropertyValue("--lane-height"),
    );
    return {
      category: [...this.#project.categories.keys()][Math.floor(event.offsetY / height)],
      seconds: this.#timeAt(event),
      secondsAPixel: this.#scale.span / this.#scale.width,
    };
  }

  #fitNewSource() {
    if (this.#source === this.#player.source) return;
    this.#source = this.#player.source;
    this.#length = 0;
    this.#fitLength();
  }

  /** Make room for the whole source, and keep all of it in sight unless zoomed in. */
  #fitLength() {
    const { duration, live } = this.#source;
    const length = live ? Math.ceil(duration / LIVE_STEP_SECONDS) * LIVE_STEP_SECONDS : duration;
    if (length <= this.#length) return;
    const zoomedOut = this.#scale.span >= this.#length;
    this.#length = length;
    if (zoomedOut) this.#show(0, length);
  }

  #follow() {
    this.#fitLength();
    const { from, span } = this.#scale;
    const { position, source, reverse } = this.#player;
    // A click at the very edge lands on a frame that begins just out of sight.
    if (position < from - 1 / source.rate || position > from + span) {
      this.#show(position - span * (reverse ? 1 - LEAD_IN : LEAD_IN), span);
    }
    this.#placeOverlays();
  }

  #show(from, span) {
    Object.assign(this.#scale, { from: clamp(from, 0, this.#length - span), span });
    this.#refreshDetail();
    this.#paintSoon();
  }

  #refreshDetail() {
    this.#detail.refresh(this.#source.id, this.#scale);
  }

  #paintSoon() {
    if (this.#paintIsDue) return;
    this.#paintIsDue = true;
    requestAnimationFrame(() => {
      this.#paintIsDue = false;
      paintRuler(this.#ruler, this.#scale, this.#project, this.#detail.latest);
      paintLanes(byId("lanes"), this.#scale, this.#project, this.#detail.latest);
      this.#filmstrip.show(this.#source, this.#scale);
      this.#placeOverlays();
    });
  }

  #placeOverlays() {
    const { from, span, width } = this.#scale;
    const x = (seconds) => ((seconds - from) / span) * width;
    const now = x(this.#player.position);
    byId("playhead").style.transform = `translateX(${now}px)`;
    const lanes = [...this.#project.categories.keys()];
    const makeBar = (id, left, right, className = "") => {
      const bar = element("i", { className });
      bar.style.setProperty("--colour", this.#project.categories.get(id)?.colour);
      bar.style.setProperty("--lane", lanes.indexOf(id));
      bar.style.left = `${left}px`;
      bar.style.width = `${Math.max(right - left, 0)}px`;
      return bar;
    };
    const bars = [...this.#tagger.open].map(([id, { frame }]) => makeBar(id, x(frame.from), now));
    const { preview } = this.#edges;
    if (preview) bars.push(makeBar(preview.category, x(preview.from), x(preview.until), "trimmed"));
    byId("open-presses").replaceChildren(...bars);
  }

  #nameLanes() {
    const names = [...this.#project.categories.values()].map(({ name, colour, lineage }) => {
      const label = element("li", { title: name }, name);
      label.style.setProperty("--colour", colour);
      label.style.setProperty("--depth", lineage.length - 1);
      return label;
    });
    byId("lane-names").replaceChildren(...names);
  }

  #showAnalysed() {
    const { analysed, gaps } = this.#project;
    const seconds = [...analysed, ...gaps].reduce((sum, [from, until]) => sum + until - from, 0);
    setText(byId("analysed"), `${percent(seconds / this.#source.duration)}% analysed`);
  }
}
