// Draws the timeline's canvases. A `scale` is the stretch in sight and its width in pixels.

import { countUpTo } from "../time.js";

const LABEL = { x: 5, y: 13, font: "11px" };
const ANALYSED_HEIGHT = 3;
const CUT_HEIGHT = 8;
/** Cuts that are closer than this on average would only be a grey wash. */
const LEAST_CUT_GAP = 4;
const NOTE_RADIUS = 4;
const CURVE = { inset: 2, opacity: 0.45 };
const BAR_INSET = 4;
const BAR_RADIUS = 2;
/** A narrower bar has no room for an outline. */
const LEAST_OUTLINED_WIDTH = 4;
export const GAP_LABEL = "No signal";
const LOOKS = {
  operator: { fill: 1, narrowFill: 1, inset: 0, dash: [] },
  auto: { fill: 0.35, narrowFill: 0.6, inset: 0, dash: [] },
  suggestion: { fill: 0, narrowFill: 0.35, inset: 2, dash: [3, 2] },
};

export function paintRuler(canvas, scale, { cuts, analysed, entries }, { ticks }) {
  const { context, height, style, x } = prepare(canvas, scale);
  context.font = `${LABEL.font} ${style("font-family")}`;
  for (const [tick, timecode] of ticks) {
    context.fillStyle = style("--line-strong");
    context.fillRect(x(tick), 0, 1, LABEL.y + 1);
    context.fillStyle = style("--text-dim");
    context.fillText(timecode, x(tick) + LABEL.x, LABEL.y);
  }
  context.fillStyle = style("--analysed");
  for (const [from, until] of analysed) {
    context.fillRect(x(from), height - ANALYSED_HEIGHT, x(until) - x(from), ANALYSED_HEIGHT);
  }
  context.fillStyle = style("--text-dim");
  for (const cut of cutsInSight(cuts, scale)) {
    context.fillRect(x(cut), height - CUT_HEIGHT, 1, CUT_HEIGHT);
  }
  context.fillStyle = style("--text");
  for (const { note, from } of entries.during(scale.from, scale.from + scale.span)) {
    if (!note) continue;
    context.beginPath();
    context.arc(x(from), height - NOTE_RADIUS - 1, NOTE_RADIUS, 0, 2 * Math.PI);
    context.fill();
  }
}

export function paintLanes(
  canvas,
  scale,
  { categories, entries, cuts, gaps },
  { seconds, confidences },
) {
  const { context, height, style, x } = prepare(canvas, scale);
  const laneHeight = Number.parseFloat(style("--lane-height"));
  context.fillStyle = style("--line");
  for (const cut of cutsInSight(cuts, scale)) context.fillRect(x(cut), 0, 1, height);
  const lanes = new Map(
    [...categories.values()].map(({ id, colour }, index) => [
      id,
      { colour, top: index * laneHeight, bars: { operator: [], auto: [], suggestion: [] } },
    ]),
  );
  for (const { top } of lanes.values()) context.fillRect(0, top + laneHeight - 1, scale.width, 1);
  for (const [id, { colour, top }] of lanes) {
    const y = (share) => top + CURVE.inset + (1 - share) * (laneHeight - 2 * CURVE.inset - 1);
    const points = (confidences[id] ?? []).map((share, index) => [x(seconds[index]), y(share)]);
    paintCurve(context, colour, points);
  }
  context.globalAlpha = 1;
  for (const [from, until] of gaps) paintGap(context, style, x(from), x(until) - x(from), height);

  for (const { category, origin, from, until } of entries.during(
    scale.from,
    scale.from + scale.span,
  )) {
    const left = Math.max(x(from), -BAR_INSET);
    const right = Math.min(Math.max(x(until), left + 1), scale.width + BAR_INSET);
    if (lanes.has(category)) addBar(lanes.get(category).bars[origin], left, right);
  }
  for (const { colour, top, bars } of lanes.values()) {
    context.fillStyle = context.strokeStyle = colour;
    for (const [origin, look] of Object.entries(LOOKS)) {
      const inset = BAR_INSET + look.inset;
      for (const bar of bars[origin]) {
        paintBar(context, look, bar, top + inset, laneHeight - 2 * inset - 1);
      }
    }
  }
}

/** Narrow bars that touch become one, so a long log is no more to paint than a short one. */
function addBar(bars, left, right) {
  const last = bars.at(-1);
  const narrow = right - left < LEAST_OUTLINED_WIDTH;
  if (right <= last?.right) return;
  if (narrow && last?.narrow && left <= last.right) last.right = right;
  else bars.push({ left, right, narrow });
}

/** In steps, since a score stands from its sample up to the next. */
function paintCurve(context, colour, points) {
  context.beginPath();
  points.forEach(([x, y], index) => {
    context.lineTo(x, y);
    context.lineTo(points[index + 1]?.[0] ?? x, y);
  });
  context.strokeStyle = colour;
  context.globalAlpha = CURVE.opacity;
  context.stroke();
}

function paintGap(context, style, left, width, height) {
  context.fillStyle = style("--bad-ground");
  context.fillRect(left, 0, width, height);
  context.fillStyle = style("--bad");
  for (const edge of [left, left + width]) context.fillRect(edge, 0, 1, height);
  context.font = `${LABEL.font} ${style("font-family")}`;
  if (context.measureText(GAP_LABEL).width + 2 * LABEL.x <= width) {
    context.fillText(GAP_LABEL, left + LABEL.x, LABEL.y);
  }
}

function paintBar(context, { fill, narrowFill, dash }, { left, right, narrow }, top, height) {
  const width = right - left;
  if (narrow) {
    context.globalAlpha = narrowFill;
    return context.fillRect(left, top, width, height);
  }
  context.beginPath();
  // Half a pixel in, so that the outline is sharp, and a pixel short, so that neighbours part.
  context.roundRect(left + 0.5, top + 0.5, width - 2, height - 1, BAR_RADIUS);
  context.globalAlpha = fill;
  context.fill();
  context.globalAlpha = 1;
  context.setLineDash(dash);
  context.stroke();
}

function cutsInSight(cuts, { from, span, width }) {
  const [first, past] = [countUpTo(cuts, from), countUpTo(cuts, from + span)];
  return (past - first) * LEAST_CUT_GAP > width ? [] : cuts.slice(first, past);
}

/** Clear a canvas and match it to the display. */
function prepare(canvas, { from, span, width }) {
  const height = canvas.clientHeight;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const computed = getComputedStyle(canvas);
  return {
    context,
    height,
    style: (name) => computed.getPropertyValue(name),
    x: (seconds) => Math.round(((seconds - from) / span) * width),
  };
}
