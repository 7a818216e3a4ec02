// The population in the last few hundred frames, against the generation. The pointer reads a point off it.

import { contextOf, css, find, setText } from "../shared/dom.js";
import { onTheme, theme } from "../shared/theme.js";
import { paletteOf } from "./palette.js";

/** @import { LifeConnection } from "./protocol.js" */

/** In pixels: the room for the label, and for a dot at either end. */
const [TOP, SIDE] = [18, 3];

/** @param {LifeConnection} connection */
export function bindGraph(connection) {
  const { received } = connection;
  const canvas = find("graph", HTMLCanvasElement);
  /** @type {number | undefined} */
  let pointer;

  function draw() {
    const [graph, colours] = [received.graph, paletteOf(received.scene)];
    if (!graph || !colours || canvas.clientWidth === 0) return;
    const [context, width, height] = [contextOf(canvas), canvas.clientWidth, canvas.clientHeight];
    const { points } = graph;
    const last = points[points.length - 1];
    const isStacked = last.heights.length > 1;
    const accent = theme() === "dark" ? [140, 235, 210] : [10, 110, 134];
    /** @param {typeof last} point */
    const across = ({ x }) => SIDE + (points.length > 1 ? x : 1) * (width - 2 * SIDE);
    /**
     * Each colour's line is drawn on top of those before it, so that together they fill the board.
     * @type {(point: typeof last, series: number) => number}
     */
    const down = ({ heights }, series) =>
      height - SIDE - heights.slice(0, series + 1).reduce((a, b) => a + b) * (height - SIDE - TOP);

    context.clearRect(0, 0, width, height);
    Object.assign(context, { strokeStyle: css(accent), lineWidth: 1.5, lineJoin: "round" });
    for (let series = last.heights.length - 1; series >= 0; series--) {
      const line = new Path2D();
      points.forEach((point) => line.lineTo(across(point), down(point, series)));
      const area = new Path2D(line);
      area.lineTo(across(last), height);
      area.lineTo(across(points[0]), height);
      context.fillStyle = isStacked ? css(colours.states[series] ?? accent) : css(accent, 0.15);
      context.fill(area);
      if (!isStacked) context.stroke(line);
    }

    /** @param {typeof last} point */
    const distance = (point) => Math.abs(across(point) - (pointer ?? width));
    const read = points.reduce((best, point) => (distance(point) <= distance(best) ? point : best));
    context.fillStyle = css(accent);
    context.beginPath();
    context.arc(across(read), down(read, read.heights.length - 1), SIDE, 0, 2 * Math.PI);
    context.fill();

    const { fontFamily, color } = getComputedStyle(canvas);
    Object.assign(context, { font: `11px ${fontFamily}`, fillStyle: color });
    const scale = isStacked ? "share of each colour" : `from 0 to ${graph.most}`;
    const reading = `generation ${read.generation}: ${read.counts.join(" · ")}`;
    canvas.ariaDescription = pointer === undefined ? scale : reading;
    context.fillText(canvas.ariaDescription, 0, 10, width);
    setText("graph-first", points.length > 1 ? `generation ${points[0].generation}` : "generation");
    setText("graph-last", last.generation);
  }

  /** @param {number | undefined} left */
  function point(left) {
    pointer = left;
    draw();
  }

  canvas.addEventListener("pointermove", ({ offsetX }) => point(offsetX));
  canvas.addEventListener("pointerleave", () => point(undefined));
  connection.on("graph", draw);
  onTheme(draw);
  new ResizeObserver(draw).observe(canvas);
}
