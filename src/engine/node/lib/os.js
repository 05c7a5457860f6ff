// The little of `os` that is the same on every machine.
import { TEMP_FOLDER } from '../core/host.js';
import { partlyModelled } from '../core/refusal.js';

export default partlyModelled('os', { EOL: '\n', tmpdir: () => TEMP_FOLDER });
