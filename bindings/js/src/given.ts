import type { Resource } from './runtime.js';

/** A value as it may be given: anything left out takes its default, and a 64-bit integer may be a number. */
export type Given<T> = T extends bigint
  ? bigint | number
  : T extends string | Resource | ArrayBufferView | ((...args: never[]) => unknown)
    ? T
    : T extends ArrayLike<infer Item>
      ? ArrayLike<Given<Item>>
      : T extends object
        ? { readonly [K in keyof T]?: Given<T[K]> }
        : T;

/** Bytes, as a socket or a file gives them. */
export type Bytes = ArrayLike<number> | ArrayBufferLike | DataView;
