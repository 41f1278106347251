/** The first of `count` ordered places that is not before what is sought; `count` if all are. */
export function bisect(count: number, isBefore: (place: number) => boolean): number {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
