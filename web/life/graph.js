// The population in the last few hundred frames. Each frame takes the same width, whatever its step.

import { contextOf, css, find, setText } from "../shared/dom.js";
import { onTheme, theme } from "../shared/theme.js";
import { readable } from "./numbers.js";
import { paletteOf } from "./palette.js";

/** @import { LifeConnection } from "./protocol.js" */

/** @param {LifeConnection} connection */
export function bindGraph(connection) {
  const { received } = connection;
  const canvas = find("graph", HTMLCanvasElement);

  function draw() {
    const [graph, colours] = [received.graph, paletteOf(received.scene)];
    if (!graph || !colours || canvas.clientWidth === 0) return;
    const [context, width, height] = [contextOf(canvas), canvas.clientWidth, canvas.clientHeight];
    const samples = graph.counts.length > 1 ? graph.counts : [...graph.counts, ...graph.counts];
    const [isStacked, top] = [samples[0].length > 1, 16];
    // Each colour's line is drawn on top of those before it, so that together they fill the board.
    const sums = samples.map((counts) =>
      counts.map((_, last) => counts.slice(0, last + 1).reduce((a, b) => a + b)),
    );
    const most = Math.max(1, ...sums.flat());
    const accent = theme() === "dark" ? [140, 235, 210] : [10, 110, 134];

    context.clearRect(0, 0, width, height);
    for (let series = samples[0].length - 1; series >= 0; series--) {
      const line = new Path2D();
      sums.forEach((sum, index) => {
        line.lineTo(
          (index * width) / (sums.length - 1),
          height - 1 - (sum[series] / most) * (height - 1 - top),
        );
      });
      const area = new Path2D(line);
      area.lineTo(width, height);
      area.lineTo(0, height);
      context.fillStyle = isStacked ? css(colours.states[series] ?? accent) : css(accent, 0.15);
      context.fill(area);
      Object.assign(context, { strokeStyle: css(accent), lineWidth: 1.5, lineJoin: "round" });
      if (!isStacked) context.stroke(line);
    }
    Object.assign(context, {
      font: `11px ${getComputedStyle(canvas).fontFamily}`,
      fillStyle: getComputedStyle(canvas).color,
    });
    context.fillText(
      isStacked
        ? "share of each colour"
        : `up to ${most < 1e7 ? readable(String(most)) : most.toExponential(2).replace("+", "")}`,
      0,
      10,
    );
    setText("graph-first", `generation ${readable(graph.first)}`);
    setText("graph-last", readable(graph.last));
  }

  connection.on("graph", draw);
  onTheme(draw);
  new ResizeObserver(draw).observe(canvas);
}
