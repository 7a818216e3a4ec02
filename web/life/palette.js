// The rule's colours.

import { theme } from "../shared/theme.js";

/** @import { Scene } from "./protocol.js" */

/**
 * The colours of a scene in the present theme.
 * @param {Scene | undefined} scene
 */
export const paletteOf = (scene) => scene?.palettes[theme()];
