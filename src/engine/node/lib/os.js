import { TEMP_FOLDER } from '../core/host.js';
import { partial } from '../core/refusal.js';

export default partial('os', { EOL: '\n', tmpdir: () => TEMP_FOLDER });
