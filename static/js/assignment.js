// An assignment's own page: its clock follows the server's, and it tells of changes that were never saved.
import { one } from './dom.js';
import { hasDraftsUnder } from './drafts.js';
import { followSitting } from './sitting-clock.js';

followSitting();

const isOver = one(document, '#sitting').dataset.stage === 'closed';
const isTold = document.querySelector('main [role=alert]') !== null;
one(document, '#never-saved').hidden = isTold || !isOver || !hasDraftsUnder(`${location.pathname}/questions/`);
