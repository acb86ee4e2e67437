/**
 * The frames on either side of `time`, and how far it is from the first toward the second. Beyond either end, both are
 * that end's frame. The frames are in order.
 */
export function between(frames: number, timeOf: (frame: number) => number, time: number): [number, number, number] {
  let [passed, beyond] = [0, frames];
  while (passed < beyond) {
    const middle = (passed + beyond) >> 1;
    if (timeOf(middle) <= time) passed = middle + 1;
    else beyond = middle;
  }
  const [before, after] = [Math.max(passed - 1, 0), Math.min(passed, frames - 1)];
  return [before, after, before < after ? (time - timeOf(before)) / (timeOf(after) - timeOf(before)) : 0];
}
