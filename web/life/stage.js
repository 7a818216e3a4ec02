// The canvas: keeping it drawn, and asking the player for the cells that it shows.

import { find } from "../shared/dom.js";
import { areaRound, hasArea, parseArea } from "../shared/numbers.js";
import { SHAPES } from "../shared/shapes.js";
import { createViewport } from "../shared/viewport.js";
import { boardAlong } from "./board.js";
import { createFollower } from "./follower.js";
import { Painter } from "./painter.js";
import { paletteOf } from "./palette.js";
import { keepWithScene } from "./reload.js";
import { createSeeker } from "./seeker.js";

/** @import { Area } from "../shared/numbers.js" */
/** @import { Marks } from "./painter.js" */
/** @import { Frame, LifeConnection } from "./protocol.js" */
/** @typedef {ReturnType<typeof createStage>} Stage */

/** A frame reaches this many pixels beyond the canvas, so that a pan has something to show at once. */
const MARGIN = 96;
const LARGEST_BOARD_SHOWN = 4096;

/** @param {LifeConnection} connection */
export function createStage(connection) {
  const { received } = connection;
  const canvas = find("cells", HTMLCanvasElement);
  /** @type {import("../shared/viewport.js").Viewport} */
  const viewport = createViewport(canvas, {
    draw,
    fitting,
    onAim: () => follower.setTracking(false),
    onZoomIn: (pixel) => keepCellsInView(pixel),
  });
  const { camera, redraw } = viewport;
  const painter = new Painter(canvas, camera);
  const follower = createFollower(connection, viewport);
  const keepCellsInView = createSeeker(connection, viewport);
  /** @type {Marks} */
  const marks = { selection: null, floats: false, pointer: null, sketch: [], hasGrid: true };
  /** @type {(() => void)[]} */
  const drawListeners = [];
  /** @type {Frame | undefined} */
  let frame;
  /** @type {{ area: Area, level: number, motion: unknown } | undefined} */
  let asked;

  /** The selection, as the player takes it. */
  const selected = () => marks.selection && { area: marks.selection, floats: marks.floats };

  /**
   * Shows the board if there is one of a modest size, and otherwise the cells.
   * @param {Area} [wanted] In the place of either.
   */
  function fitting(wanted) {
    const { scene, status } = received;
    if (!scene || !status) return undefined;
    const cells = status.areaToShow
      ? parseArea(status.areaToShow)
      : { x: -20n, y: -12n, width: 40n, height: 24n };
    const showsBoard = scene.board.every(
      (side) => side && (scene.isCyclic || side <= LARGEST_BOARD_SHOWN),
    );
    const area = wanted ?? (showsBoard ? boardAlong(cells, scene) : cells);
    // A board that was made to fill the canvas does. Anything else keeps clear of the bars.
    const aspect = (Number(area.width) / Number(area.height)) * (camera.height / camera.width);
    const inset = showsBoard && Math.abs(aspect - 1) < 0.02 ? [0, 0, 0] : roomForBars();
    const [side, top, bottom] = inset;
    return camera.fitting(
      area,
      { left: side, right: side, top, bottom },
      showsBoard || wanted ? 40 : 16,
    );
  }

  /** The pixels at each side, at the top and at the bottom. The style sheet knows where the bars are. */
  function roomForBars() {
    return getComputedStyle(canvas).getPropertyValue("--bars").trim().split(/\s+/).map(Number);
  }

  /** A board that fills the canvas, with cells that are small but can be seen. */
  function boardToFill() {
    const size = Math.max(3, Math.round(Math.sqrt((camera.width * camera.height) / 60_000)));
    return [camera.width, camera.height].map((side) => Math.max(32, Math.ceil(side / size)));
  }

  function draw() {
    const colours = paletteOf(received.scene);
    if (!received.scene || !colours) return;
    connection.acknowledgeFrames();
    askForView();
    painter.paint(received.scene, colours, frame, marks);
    // So that a script can tell when the cells are on the screen.
    canvas.dataset.generation = frame?.generation ?? "";
    drawListeners.forEach((listener) => listener());
  }

  function askForView() {
    const [area, needed] = [MARGIN, MARGIN / 2].map((by) => follower.atRest(camera.areaInView(by)));
    const view = { area, level: camera.level, motion: follower.motion() };
    const isAlike = asked?.level === view.level && asked.motion === view.motion;
    if (asked && isAlike && hasArea(asked.area, needed) && asked.area.width < 2n * area.width)
      return;
    asked = connection.tell({ type: "view", ...view }) ? view : undefined;
  }

  connection.on("hello", () => (asked = undefined));
  connection.on("scene", (scene) => {
    frame = undefined;
    const { x, y } = boardAlong(areaRound([[0n, 0n]]), scene);
    camera.setGrid(SHAPES[scene.shape], x + y);
    redraw();
  });
  connection.on("frame", (next) => {
    frame = next;
    redraw();
  });
  keepWithScene(
    connection,
    "camera",
    () => ({
      pose: viewport.isFitted() && !follower.motion() ? undefined : camera.goal,
      follower: follower.save(),
      hasGrid: marks.hasGrid,
    }),
    (saved) => {
      viewport.fitAtOnce();
      const { x, y, zoom } = saved?.pose ?? {};
      if (saved?.pose) viewport.aim().jumpTo({ x: BigInt(x), y: BigInt(y), zoom });
      follower.restore(saved?.follower);
      marks.hasGrid = saved?.hasGrid ?? true;
    },
  );

  /** @param {() => void} listener */
  const onDraw = (listener) => drawListeners.push(listener);

  return {
    canvas,
    viewport,
    camera,
    follower,
    marks,
    selected,
    redraw,
    fitting,
    boardToFill,
    onDraw,
  };
}
