// Parts a frame into batches of thin strips that each take a moment.
// The strips go in a shuffled order. So what has been drawn is a fair sample of what is left, wherever the slow pixels lie.

/** Pixels are shaded in squares of two rows. */
const stripRows = 2;
/** A frame may be far slower than the last, so it starts with no more strips than this. */
const probeStrips = 4;
const [shortMilliseconds, longMilliseconds] = [50, 200];

/** @typedef {{ top: number, rows: number }} Span */

/**
 * Gives the numbers below a length, always in the same order.
 * @param {number} length
 */
function shuffled(length) {
  const order = Array.from({ length }, (_, i) => i);
  for (let i = length - 1, seed = 1; i > 0; i--) {
    seed = (seed * 48271) % 0x7fffffff;
    const other = seed % (i + 1);
    [order[i], order[other]] = [order[other], order[i]];
  }
  return order;
}

/**
 * Joins strips that touch, since each span takes a draw.
 * @param {number[]} strips
 * @param {number} height
 */
function spansOf(strips, height) {
  /** @type {Span[]} */
  const spans = [];
  for (const strip of strips.toSorted((a, b) => a - b)) {
    const [top, last] = [strip * stripRows, spans.at(-1)];
    const rows = Math.min(stripRows, height - top);
    if (last && last.top + last.rows === top) last.rows += rows;
    else spans.push({ top, rows });
  }
  return spans;
}

export class Strips {
  /** The strips of a batch. */
  #size = 1;

  startSmall() {
    this.#size = 1;
  }

  /**
   * Covers each row of a frame once.
   * @param {number} height
   * @param {(spans: Span[], isFirst: boolean) => Promise<number>} draw gives the milliseconds that it took
   */
  async cover(height, draw) {
    const order = shuffled(Math.ceil(height / stripRows));
    for (let done = 0; done < order.length; ) {
      const batch = order.slice(done, done + (done === 0 ? Math.min(this.#size, probeStrips) : this.#size));
      this.#adapt(batch.length, await draw(spansOf(batch, height), done === 0));
      done += batch.length;
    }
  }

  /**
   * @param {number} strips
   * @param {number} milliseconds
   */
  #adapt(strips, milliseconds) {
    if (milliseconds >= shortMilliseconds) this.#size = Math.min(this.#size, Math.ceil((strips * longMilliseconds) / milliseconds));
    else if (strips === this.#size) this.#size *= 2;
  }
}
