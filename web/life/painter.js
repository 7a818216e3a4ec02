// Drawing the last frame wherever the camera now is, so that moving never waits for the player.

import { boardAlong, onBoard } from "./board.js";
import { contextOf, css, isDark } from "../shared/dom.js";
import { areaRound, parseArea } from "../shared/numbers.js";

/** @import { Camera, Pixel } from "../shared/camera.js" */
/** @import { Area, Cell } from "../shared/numbers.js" */
/** @import { Frame, Palette, Scene } from "./protocol.js" */
/** @import { Polygon } from "../shared/shapes.js" */
/**
 * @typedef {object} Marks What is drawn over the cells.
 * @property {Area | null} selection
 * @property {boolean} floats
 * @property {Pixel | null} pointer
 * @property {Cell[]} sketch A figure that is being drawn.
 * @property {boolean} hasGrid
 */

const LEAST_GRID = 6;

export class Painter {
  #canvas;
  #camera;
  /** A pixel for each block of the frame. */
  #blocks = document.createElement("canvas");
  /** @type {{ frame?: Frame, palette?: Palette, image?: ImageData }} */
  #loaded = {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.#canvas = canvas;
    this.#camera = camera;
  }

  /**
   * @param {Scene} scene
   * @param {Palette} palette
   * @param {Frame | undefined} frame
   * @param {Marks} marks
   */
  paint(scene, palette, frame, { selection, pointer, sketch, hasGrid }) {
    const [context, camera] = [contextOf(this.#canvas), this.#camera];
    const board = this.#outline(boardAlong(camera.areaInView(8), scene));
    const isBounded = scene.board.some(Boolean);
    context.fillStyle = css(isBounded ? palette.outside : palette.states[0]);
    context.fillRect(0, 0, camera.width, camera.height);
    context.fillStyle = css(palette.states[0]);
    if (isBounded) context.fill(board);

    const { polygons, leastSize = 0 } = camera.shape;
    if (polygons && camera.cellSize >= leastSize) {
      this.#paintPolygons(context, polygons, scene, palette, frame);
    } else {
      if (frame) this.#paintBlocks(context, palette, frame);
      if (hasGrid && !polygons && !scene.isCyclic) this.#paintGrid(context, scene, palette);
    }

    const contrast = isDark(palette.states[0]) ? [255, 214, 102] : [0, 114, 178];
    const hovered = pointer && camera.cellSize >= LEAST_GRID ? [camera.cellAt(pointer)] : [];
    context.fillStyle = css(contrast, sketch.length > 0 ? 0.8 : 0.35);
    for (const cell of sketch.length > 0 ? sketch : hovered) {
      const path = polygons ? new Path2D() : this.#outline(areaRound([cell]));
      const polygon = polygons?.[camera.parityOf(cell)];
      if (polygon) this.#addPolygon(path, polygon, camera.pixelOf(cell), 0);
      context.fill(path);
    }
    if (selection) {
      const outline = this.#outline(selection);
      Object.assign(context, {
        fillStyle: css(contrast, 0.14),
        strokeStyle: css(contrast),
        lineWidth: 2,
      });
      context.fill(outline);
      context.stroke(outline);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Palette} palette
   * @param {Frame} frame
   */
  #paintBlocks(context, palette, frame) {
    if (!frame.blocks) return;
    const [camera, { x, y }] = [this.#camera, parseArea(frame.blocks.area)];
    const [size, [left, top]] = [
      2 ** (camera.pose.zoom + frame.blocks.level),
      camera.pixelOf([x, y]),
    ];
    if (![size, left, top].every((pixels) => Math.abs(pixels) < 1e7)) return;
    this.#load(palette, frame);
    context.save();
    const { shear, rowHeight, polygons } = camera.shape;
    if (polygons) context.transform(size, 0, -size * shear, size * rowHeight, left, top);
    else context.transform(size, 0, 0, size, sharp(left), sharp(top));
    const pixels = size * devicePixelRatio;
    context.imageSmoothingEnabled = pixels < 2.5 && Math.abs(pixels - Math.round(pixels)) > 1e-6;
    context.drawImage(this.#blocks, 0, 0);
    context.restore();
  }

  /**
   * @param {Palette} palette
   * @param {Frame} frame
   */
  #load(palette, frame) {
    if (!frame.blocks || (this.#loaded.frame === frame && this.#loaded.palette === palette)) return;
    const { columns: width, rows: height } = frame.blocks;
    let { image } = this.#loaded;
    if (image?.width !== width || image.height !== height) {
      image = new ImageData(width, height);
      Object.assign(this.#blocks, { width, height });
    }
    // State 0 is clear, so that a block that is partly off the board does not show as board.
    const colours = new Uint8Array(4 * 256);
    palette.shades.forEach((rgb, shade) => colours.set([...rgb, shade ? 255 : 0], 4 * shade));
    const [table, pixels, shades] = [
      new Uint32Array(colours.buffer),
      new Uint32Array(image.data.buffer),
      frame.bytes,
    ];
    for (let index = 0; index < shades.length; index++) pixels[index] = table[shades[index]];
    this.#blocks.getContext("2d")?.putImageData(image, 0, 0);
    this.#loaded = { frame, palette, image };
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   * @param {Palette} palette
   */
  #paintGrid(context, scene, palette) {
    const [camera, size] = [this.#camera, this.#camera.cellSize];
    if (size < LEAST_GRID - 2) return;
    const area = onBoard(camera.areaInView(0), scene);
    if (!area) return;
    const [[left, top], thickness] = [
      camera.pixelOf([area.x, area.y]),
      Math.max(1, Math.floor(devicePixelRatio)) / devicePixelRatio,
    ];
    const [columns, rows] = [Number(area.width), Number(area.height)];
    context.fillStyle = css(palette.grid, Math.min(1, (size - LEAST_GRID + 2) / 4));
    for (let x = 0; x <= columns; x++)
      context.fillRect(sharp(left + x * size), top, thickness, rows * size);
    for (let y = 0; y <= rows; y++)
      context.fillRect(left, sharp(top + y * size), columns * size, thickness);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Polygon[]} polygons
   * @param {Scene} scene
   * @param {Palette} palette
   * @param {Frame | undefined} frame
   */
  #paintPolygons(context, polygons, scene, palette, frame) {
    const [camera, size] = [this.#camera, this.#camera.cellSize];
    const area = onBoard(camera.areaInView(0), scene);
    if (!area) return;
    const blocks = frame?.blocks?.level === 0 ? frame.blocks : null;
    const [skipped, above] = blocks
      ? [area.x - BigInt(blocks.area.x), area.y - BigInt(blocks.area.y)].map(Number)
      : [0, 0];
    const [left, top] = camera.pixelOf([area.x, area.y]);
    const [{ shear, rowHeight, leastSize = 0 }, parity] = [
      camera.shape,
      camera.parityOf([area.x, area.y]),
    ];
    context.strokeStyle = css(palette.grid);
    context.lineWidth = 1;
    // A canvas is far quicker over many short paths than over one long one.
    for (let y = 0; y < area.height; y++) {
      /** @type {Map<number, Path2D>} */
      const paths = new Map();
      for (let x = 0; x < area.width; x++) {
        const [column, row, across] = [x + skipped, y + above, left + (x - y * shear) * size];
        if (across < -2 * size || across > camera.width + size) continue;
        const isKnown = blocks && column >= 0 && column < blocks.columns;
        const shade = (isKnown && frame?.bytes[row * blocks.columns + column]) || 0;
        if (shade === 0 && size < 2 * leastSize) continue;
        const path = paths.get(shade) ?? new Path2D();
        paths.set(shade, path);
        const polygon = polygons[(parity + x + y) & 1];
        this.#addPolygon(path, polygon, [across, top + y * size * rowHeight], shade ? 1 : 0);
      }
      paths.forEach((path, shade) => {
        context.fillStyle = css(palette.shades[shade]);
        if (shade) context.fill(path);
        else context.stroke(path);
      });
    }
  }

  /**
   * @param {Path2D} path
   * @param {Polygon} polygon
   * @param {number[]} corner The top left of the cell's box.
   * @param {number} gap Between it and its neighbours, in pixels.
   */
  #addPolygon(path, { centre, corners, radius }, [left, top], gap) {
    const size = this.#camera.cellSize;
    const [x, y, inner] = [
      left + centre[0] * size,
      top + centre[1] * size,
      size - gap / 2 / radius,
    ];
    const [lastRight, lastDown] = corners[corners.length - 1];
    path.moveTo(x + lastRight * inner, y + lastDown * inner);
    for (const [right, down] of corners) path.lineTo(x + right * inner, y + down * inner);
  }

  /**
   * Cut off a little beyond the canvas, which cannot draw to a point that is very far away.
   * @param {Area} area
   */
  #outline({ x, y, width, height }) {
    const camera = this.#camera;
    const far = camera.width + camera.height;
    const [left, top, right, bottom] = [
      ...camera.distanceTo([x, y]),
      ...camera.distanceTo([x + width, y + height]),
    ].map((pixels) => Math.min(far, Math.max(-far, pixels)));
    const [box, path] = [new Path2D(), new Path2D()];
    box.rect(left, top, Math.max(1, right - left), Math.max(1, bottom - top));
    const { shear, rowHeight } = camera.shape;
    path.addPath(
      box,
      new DOMMatrix([1, 0, -shear, rowHeight, camera.width / 2, camera.height / 2]),
    );
    return path;
  }
}

/** @param {number} pixels */
const sharp = (pixels) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;
