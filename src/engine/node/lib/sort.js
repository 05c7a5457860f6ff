// A comparator that prints, or that is not consistent, shows which algorithm calls it. For a short
// array V8 takes the run at its start and inserts the rest one by one, by binary search.
import { hide } from '../core/host.js';
import { refuse } from '../core/refusal.js';
import { landmarksPassed } from '../core/tasks.js';

const LONGEST_SHORT_ARRAY = 63;
/** Node 26 does not look for the run in a shorter array. */
const SHORTEST_WITH_RUN_IN_26 = 8;
const { sort, toSorted } = Array.prototype;

/** @param {any[]} items @param {(a: any, b: any) => number} compare @param {boolean} takesRun */
function insertionSort(items, compare, takesRun) {
  const precedes = (/** @type {unknown} */ a, /** @type {unknown} */ b) => compare(a, b) < 0;
  let sorted = 1;
  if (takesRun) {
    const descends = precedes(items[1], items[0]);
    for (sorted = 2; sorted < items.length && precedes(items[sorted], items[sorted - 1]) === descends;) sorted++;
    if (descends) items.unshift(...items.splice(0, sorted).reverse());
  }
  for (; sorted < items.length; sorted++) {
    let [low, high] = [0, sorted];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (precedes(items[sorted], items[middle])) high = middle;
      else low = middle + 1;
    }
    items.splice(low, 0, ...items.splice(sorted, 1));
  }
  return items;
}

/** @param {any[]} items @param {(a: any, b: any) => number} compare */
function sortShort(items, compare) {
  const before = landmarksPassed();
  const result = insertionSort([...items], compare, true);
  const versionsDiffer =
    items.length > 2 &&
    items.length < SHORTEST_WITH_RUN_IN_26 &&
    (landmarksPassed() > before ||
      insertionSort([...items], compare, false).some((item, index) => !Object.is(item, result[index])));
  return versionsDiffer ? refuse('unsupported', 'sort(comparator)') : result;
}

/** @param {any} items @param {unknown} compare */
const isShort = (items, compare) =>
  typeof compare === 'function' &&
  Array.isArray(items) &&
  items.length >= 2 &&
  items.length <= LONGEST_SHORT_ARRAY &&
  !items.includes(undefined);

const methods = {
  /** @this {any[]} @param {any} compare */
  sort(compare) {
    return isShort(this, compare) ? Object.assign(this, sortShort(this, compare)) : sort.call(this, compare);
  },
  /** @this {any[]} @param {any} compare */
  toSorted(compare) {
    return isShort(this, compare) ? sortShort(this, compare) : toSorted.call(this, compare);
  },
};
for (const [name, method] of Object.entries(methods)) hide(Array.prototype, name, method);
