// The package without its module, for those who serve that themselves.

export { CallbackError, DeadeyeError } from './errors.js';
export type * from './generated/api.js';
export * from './generated/constants.js';
export type * from './generated/types.js';
export type { Bytes, Given } from './given.js';
export { loadDeadeye, type ModuleSource } from './load.js';
export {
  meshFromThree,
  type ThreeGeometry,
  type ThreeLevelOptions,
  type ThreeMesh,
  type ThreeObject,
} from './three.js';

import { statusNames as names } from './generated/layout.js';
import type { Status } from './generated/types.js';

/** The name of each number that a batch writes to its statuses. */
export const statusNames: readonly Status[] = names;
