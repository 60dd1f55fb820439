/** Thrown for every status but a shot's outcome, and those that only mean "there is none". */
export class DeadeyeError extends Error {
  override readonly name = 'DeadeyeError';
  constructor(
    /** Such as 'bad_drag'. */
    readonly status: string,
    description: string,
  ) {
    super(`${status}: ${description}`);
  }
}

/** A callback threw, in a call that could no longer be taken back. Its `cause` is what was thrown. */
export class CallbackError extends Error {
  override readonly name = 'CallbackError';
  constructor(
    cause: unknown,
    /** What the call would have returned. */
    readonly result: unknown,
  ) {
    super(`a callback threw after the call had taken effect: ${String(cause)}`, { cause });
  }
}
