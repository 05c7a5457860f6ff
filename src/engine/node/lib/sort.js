// V8's sort of short arrays. A comparator that prints, or that is not consistent, shows which algorithm
// calls it. V8 takes the run at the array's start and inserts the rest one by one, by binary search.
import { defineHidden } from '../core/host.js';
import { refuse } from '../core/refusal.js';
import { landmarksPassed } from '../core/tasks.js';

const LONGEST_SHORT_ARRAY = 63;
/** The shortest array in which Node 26 looks for the run. */
const SHORTEST_WITH_RUN_IN_26 = 8;
const { sort, toSorted } = Array.prototype;

/** @param {any[]} items @param {(a: any, b: any) => number} compare @param {boolean} takesRun */
function insertionSort(items, compare, takesRun) {
  const precedes = (/** @type {unknown} */ a, /** @type {unknown} */ b) => compare(a, b) < 0;
  let sorted = 1;
  if (takesRun) {
    const descends = precedes(items[1], items[0]);
    sorted = 2;
    while (sorted < items.length && precedes(items[sorted], items[sorted - 1]) === descends) sorted++;
    if (descends) items.unshift(...items.splice(0, sorted).reverse());
  }
  for (; sorted < items.length; sorted++) {
    let low = 0;
    let high = sorted;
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
  const sameOn26 = items.length <= 2 || items.length >= SHORTEST_WITH_RUN_IN_26;
  if (sameOn26) return result;
  const comparatorHasEffects = landmarksPassed() > before;
  if (comparatorHasEffects) refuse('unsupported', 'sort(comparator)');
  const resultOn26 = insertionSort([...items], compare, false);
  if (resultOn26.some((item, index) => !Object.is(item, result[index]))) refuse('unsupported', 'sort(comparator)');
  return result;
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
for (const [name, method] of Object.entries(methods)) defineHidden(Array.prototype, name, method);
