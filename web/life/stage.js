// The canvas: keeping it drawn, and asking the server for the cells that it shows.

import { refreshButtons } from "../shared/controls.js";
import { find, setText } from "../shared/dom.js";
import { onTheme } from "../shared/theme.js";
import { boardAlong } from "./board.js";
import { Camera } from "./camera.js";
import { hasArea, overlap, parseArea, readable } from "./numbers.js";
import { Painter } from "./painter.js";
import { paletteOf } from "./palette.js";
import { keepWithScene } from "./reload.js";

/** @import { Area } from "./numbers.js" */
/** @import { Marks } from "./painter.js" */
/** @import { Frame, LifeConnection, Status } from "./protocol.js" */
/** @typedef {ReturnType<typeof createStage>} Stage */

/** A frame reaches this many pixels beyond the canvas, so that a pan has something to show at once. */
const MARGIN = 96;
const LARGEST_BOARD_SHOWN = 4096;
const GLIDE_MILLISECONDS = 55;

/** @param {LifeConnection} connection */
export function createStage(connection) {
  const { received } = connection;
  const canvas = find("cells", HTMLCanvasElement);
  const camera = new Camera();
  /** @type {Marks} */
  const marks = { selection: null, floats: false, hovered: null };

  /** The selection, as the server takes it. */
  const selected = () => marks.selection && { area: marks.selection, floats: marks.floats };

  const painter = new Painter(canvas, camera);
  const prefersStillness = matchMedia("(prefers-reduced-motion)");
  /** @type {Frame | undefined} */
  let frame;
  /** @type {{ area: Area, level: number } | undefined} */
  let asked;
  let isScheduled = false;
  let lastTime = 0;
  /** @type {string | undefined} */
  let lastGeneration;
  let tracks = false;
  /** Whether the camera is still where a fit put it, and so should follow a change of the canvas's width. */
  let isFitted = true;

  function redraw() {
    if (!isScheduled) requestAnimationFrame(draw);
    isScheduled = true;
  }

  /** The camera, for moving by hand. */
  function aim() {
    isFitted = false;
    if (tracks) setTracking(false);
    redraw();
    return camera;
  }

  const isTracking = () => tracks;

  /**
   * Whether the camera is fitted again for every frame.
   * @param {boolean} value
   */
  function setTracking(value) {
    tracks = value;
    if (tracks) fit();
    refreshButtons();
  }

  /** Glides to show the board if there is one of a modest size, and otherwise the cells. */
  function fit() {
    const { scene, status } = received;
    if (!scene || !status) return;
    const cells = status.areaToShow
      ? parseArea(status.areaToShow)
      : { x: -20n, y: -12n, width: 40n, height: 24n };
    const showsBoard = scene.board.every(
      (side) => side && (scene.isCyclic || side <= LARGEST_BOARD_SHOWN),
    );
    const area = showsBoard ? boardAlong(cells, scene) : cells;
    // A board that was made to fill the canvas does. Anything else keeps clear of the bars.
    const aspect = (Number(area.width) / Number(area.height)) * (camera.height / camera.width);
    const [side, top, bottom] =
      showsBoard && Math.abs(aspect - 1) < 0.02
        ? [0, 0, 0]
        : camera.width < 700
          ? [16, 76, 116]
          : [84, 32, 112];
    camera.goal = camera.fitting(
      area,
      { left: side, right: side, top, bottom },
      showsBoard ? 40 : 16,
    );
    isFitted = true;
    redraw();
  }

  /** A board that fills the canvas, with cells that are small but can be seen. */
  function boardToFill() {
    const size = Math.max(3, Math.round(Math.sqrt((camera.width * camera.height) / 60_000)));
    return [camera.width, camera.height].map((side) => Math.max(32, Math.ceil(side / size)));
  }

  /** @param {number} time */
  function draw(time) {
    isScheduled = false;
    if (camera.pose !== camera.goal) {
      const elapsed = time - lastTime < 100 ? time - lastTime : 16;
      camera.glide(prefersStillness.matches ? 1 : 1 - Math.exp(-elapsed / GLIDE_MILLISECONDS));
      redraw();
    }
    lastTime = time;
    const colours = paletteOf(received.scene);
    if (!received.scene || !colours) return;
    connection.acknowledgeFrames();
    askForView();
    painter.paint(received.scene, colours, frame, marks);
    // So that a script can tell when the cells are on the screen.
    canvas.dataset.generation = frame?.generation ?? "";
    setText("whereabouts", whereabouts());
  }

  function askForView() {
    const [area, level] = [camera.areaInView(MARGIN), camera.level];
    const isEnough = asked?.level === level && hasArea(asked.area, camera.areaInView(MARGIN / 2));
    if (isEnough && asked && asked.area.width < 2n * area.width) return;
    asked = connection.tell({ type: "view", area, level }) ? { area, level } : undefined;
  }

  function whereabouts() {
    const { zoom } = camera.pose;
    const cells =
      zoom < -20
        ? `2^${Math.round(-zoom)}`
        : Number((2 ** -zoom).toPrecision(2)).toLocaleString("en");
    const scale =
      zoom >= 0 ? `${Number(camera.cellSize.toPrecision(2))} px a cell` : `${cells} cells a px`;
    return marks.hovered
      ? `${scale}   x ${readable(marks.hovered.x)}   y ${readable(marks.hovered.y)}`
      : scale;
  }

  /**
   * A leap in time, such as a reset, must not leave the screen empty.
   * @param {Status} status
   */
  function follow({ box, generation, isPlaying, isTravelling }) {
    if (tracks) fit();
    if (isTravelling) return;
    const hasLeapt =
      !isPlaying && Math.abs(Number(BigInt(generation) - BigInt(lastGeneration ?? generation))) > 1;
    lastGeneration = generation;
    if (hasLeapt && box && !overlap(parseArea(box), camera.areaInView(0))) fit();
  }

  function measure() {
    // On a phone, the panel and the keyboard change the height for only a moment.
    const hasOtherWidth = camera.width !== canvas.clientWidth;
    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
    if (isFitted && hasOtherWidth) fit();
    redraw();
  }

  connection.on("hello", () => (asked = undefined));
  connection.on("scene", (scene) => {
    frame = undefined;
    camera.setGrid(scene);
    redraw();
  });
  connection.on("frame", (next) => {
    frame = next;
    redraw();
  });
  connection.on("status", follow);
  keepWithScene(
    connection,
    "camera",
    () => ({ ...camera.goal, tracks }),
    (saved) => {
      measure();
      fit();
      isFitted = !saved;
      camera.jumpTo(
        saved ? { x: BigInt(saved.x), y: BigInt(saved.y), zoom: saved.zoom } : camera.goal,
      );
      setTracking(saved?.tracks ?? false);
    },
  );
  onTheme(redraw);
  new ResizeObserver(measure).observe(canvas);

  return {
    canvas,
    camera,
    marks,
    selected,
    redraw,
    aim,
    isTracking,
    setTracking,
    fit,
    boardToFill,
  };
}
