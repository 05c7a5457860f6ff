// A question of an assignment: each change to its answer is saved, and its clock runs.
import { autosave } from './autosave.js';
import './countdown.js';
import { one } from './dom.js';

/** @type {HTMLFormElement} */
const form = one(document, '#answer');

if ('autosave' in form.dataset) autosave(form);
