// Dragging a line into the answer, or within it. Pointer events serve mouse, pen and touch alike.
import { all, closest } from './dom.js';

/** The shortest move that is a drag. A shorter one is a tap. */
const THRESHOLD_PX = 8;
/** How far below the answer a line can still be dropped into it. */
const MARGIN_PX = 24;

/**
 * Lets the lines of the pool and of the answer be dragged.
 * @param {HTMLElement} area Holds both the pool and the answer.
 * @param {HTMLElement} answer
 * @param {(item: HTMLElement, index: number) => void} drop `index` counts the lines other than the dragged one.
 */
export function enableDragging(area, answer, drop) {
  answer.classList.add('draggable');
  area.addEventListener('pointerdown', (start) => {
    const item = closest(start, '.pool button:enabled, .built li');
    if (!item || start.button !== 0 || closest(start, '.built button')) return;
    const others = all(answer, 'li').filter((line) => line !== item);
    const listening = new AbortController();
    const { signal } = listening;
    let dragging = false;
    /**
     * The place where the line would land, if it is near the answer.
     * @type {number | undefined}
     */
    let target;

    /**
     * Marks the place where the line would land.
     * @param {number | undefined} index
     */
    function aimAt(index) {
      target = index;
      others.forEach((line, place) => line.classList.toggle('drop-before', place === index));
      answer.classList.toggle('drop-last', index === others.length);
    }

    /** @param {PointerEvent} move */
    const follow = (move) => {
      const right = move.pageX - start.pageX;
      const down = move.pageY - start.pageY;
      if (Math.hypot(right, down) > THRESHOLD_PX) dragging = true;
      if (!dragging) return;
      item.classList.add('dragged');
      item.style.transform = `translate(${right}px, ${down}px)`;
      const { top, bottom } = answer.getBoundingClientRect();
      const above = others
        .map((line) => line.getBoundingClientRect())
        .filter((box) => box.top + box.height / 2 < move.clientY);
      const isNear = answer.contains(item) || (move.clientY > top && move.clientY < bottom + MARGIN_PX);
      aimAt(isNear ? above.length : undefined);
    };

    /** @param {PointerEvent} end */
    const finish = (end) => {
      listening.abort();
      const index = end.type === 'pointerup' ? target : undefined;
      aimAt(undefined);
      item.classList.remove('dragged');
      item.style.transform = '';
      if (index !== undefined) drop(item, index);
    };

    addEventListener('pointermove', follow, { signal });
    addEventListener('pointerup', finish, { signal });
    addEventListener('pointercancel', finish, { signal });
  });
}
