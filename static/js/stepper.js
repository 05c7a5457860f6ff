// Moves through the frames that the server has put in the page.
import { all, closest, one } from './dom.js';

const PLAY_INTERVAL_MS = 1300;
/** @type {Record<string, string | undefined>} */
const ACTION_OF_KEY = { ArrowLeft: 'back', ArrowRight: 'forward', Home: 'first', End: 'last', ' ': 'play' };

/**
 * The stepper of another page.
 * @param {string} address
 * @returns {Promise<HTMLElement>}
 */
export async function fetchStepper(address) {
  const page = await (await fetch(address)).text();
  return one(new DOMParser().parseFromString(page, 'text/html'), '.stepper');
}

/**
 * Marks the line that runs, and scrolls to it if it is out of view.
 * @param {HTMLElement} code
 * @param {number} line Counted from 1. With 0 no line is marked.
 */
function markLine(code, line) {
  const rows = all(code, '.line');
  const current = rows[line - 1];
  for (const row of rows) row.classList.toggle('current', row === current);
  if (!current) return;
  const top = current.offsetTop;
  const isInView = top >= code.scrollTop && top + current.offsetHeight <= code.scrollTop + code.clientHeight;
  if (!isInView) code.scrollTop = top - code.clientHeight / 2;
}

/**
 * Shows one frame.
 * @param {HTMLElement} root
 * @param {number} step
 */
function draw(root, step) {
  const frames = all(root, '[data-frame]');
  const { line, phase, running, time } = frames[step].dataset;
  for (const frame of frames) frame.hidden = frame !== frames[step];
  for (const item of all(root, '[data-from]')) {
    item.hidden = step < Number(item.dataset.from) || step >= Number(item.dataset.until ?? Infinity);
  }
  for (const note of all(root, '[data-at]')) note.hidden = Number(note.getAttribute('data-at')) !== step;
  Object.assign(root.dataset, { step, running });
  one(root, '.ring').dataset.phase = phase;
  one(root, '[data-clock]').textContent = time ?? '';
  one(root, '[data-count]').textContent = String(step + 1);
  one(root, '[data-go=back]').setAttribute('aria-disabled', String(step === 0));
  one(root, '[data-go=forward]').setAttribute('aria-disabled', String(step === frames.length - 1));
  markLine(one(root, '.lines'), Number(line));
}

/**
 * Makes a stepper's buttons, keys and slider work.
 * @param {HTMLElement} root
 * @param {(address: string) => void} [onMove] Gets the address of each frame that is shown.
 */
export function startStepper(root, onMove) {
  /** @type {HTMLInputElement} */
  const slider = one(root, '[type=range]');
  const playButton = one(root, '[data-go=play]');
  const last = Number(slider.max);
  let step = 0;
  /** The timer that plays the frames, or 0 while paused. */
  let player = 0;

  /** @param {boolean} playing */
  function setPlaying(playing) {
    clearInterval(player);
    player = playing ? setInterval(playOn, PLAY_INTERVAL_MS) : 0;
    playButton.textContent = playButton.dataset[playing ? 'pause' : 'play'] ?? '';
  }

  /** @param {number} wanted */
  function show(wanted) {
    step = Math.min(Math.max(wanted, 0), last);
    slider.value = String(step);
    draw(root, step);
    onMove?.(`${root.getAttribute('data-address')}&step=${step}`);
  }

  /** Plays the next frame. It stops at a race, for the learner to pick the branch. */
  function playOn() {
    show(step + 1);
    if (step === last || root.querySelector('.fork:not([hidden])')) setPlaying(false);
  }

  /** @param {number} wanted */
  function goTo(wanted) {
    setPlaying(false);
    show(wanted);
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    back: () => goTo(step - 1),
    forward: () => goTo(step + 1),
    first: () => goTo(0),
    last: () => goTo(last),
    play() {
      setPlaying(!player);
      if (player) show(step === last ? 0 : step + 1);
    },
  };

  /**
   * Replaces this stepper with that of another branch of a race.
   * @param {HTMLAnchorElement} link
   */
  async function takeBranch(link) {
    setPlaying(false);
    const other = await fetchStepper(link.href).catch(() => location.assign(link.href));
    if (!other) return;
    root.replaceWith(other);
    startStepper(other, onMove);
    other.focus({ preventScroll: true });
  }

  root.addEventListener('click', (event) => {
    const control = closest(event, '[data-go]');
    /** @type {HTMLAnchorElement | null} */
    const branch = closest(event, '.fork a');
    if (control || branch) event.preventDefault();
    if (control) actions[control.dataset.go ?? '']();
    if (branch) takeBranch(branch);
  });
  root.addEventListener('keydown', (event) => {
    const name = ACTION_OF_KEY[event.key];
    if (!name || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[name]();
  });
  slider.addEventListener('input', () => goTo(slider.valueAsNumber));

  for (const control of [slider, playButton, one(root, '.keys')]) control.hidden = false;
  show(Number(root.dataset.step));
}
