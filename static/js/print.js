// The print button, which is hidden without this script.
import { one } from './dom.js';

const button = one(document, '#print');
button.hidden = false;
button.addEventListener('click', () => print());
