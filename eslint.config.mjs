import js from '@eslint/js';
import mdn from '@mdn/browser-compat-data/forLegacyNode';
import browserslist from 'browserslist';
import compat from 'eslint-plugin-compat';
import escompat from 'eslint-plugin-escompat';
import globals from 'globals';

/** The browsers of package.json, under the names that MDN's data has for them. */
const BROWSERS = browserslist().map((browser) => {
  const [name, version] = browser.split(' ');
  return { name: name === 'ios_saf' ? 'safari_ios' : name, version: parseFloat(version) };
});

/** Whether every supported browser has a feature of MDN's data, in full and under its standard name. */
function isEverywhere(feature) {
  return BROWSERS.every(({ name, version }) =>
    [feature.__compat.support[name]]
      .flat()
      .filter((range) => !range.partial_implementation && !range.prefix && !range.alternative_name && !range.flags)
      .some((range) => {
        const added = parseFloat(String(range.version_added).replace('≤', ''));
        return added <= version && !(parseFloat(range.version_removed) <= version);
      }),
  );
}

/**
 * The methods and properties that a supported browser lacks, as options of `no-restricted-properties`.
 * eslint-plugin-compat misses most of them, since it cannot tell what `form` is in `form.requestSubmit()`.
 * Nor can this list, so it holds a member of instances only if no class has one of that name in every browser.
 * A name of our own can clash with one: read such a data attribute with `getAttribute`.
 */
function missingMembers() {
  const message = 'A browser in the browserslist of package.json lacks it.';
  const statics = [];
  const missing = new Set();
  const present = new Set();
  for (const [object, members] of Object.entries({ ...mdn.api, ...mdn.javascript.builtins })) {
    if (!members.__compat || !isEverywhere(members)) continue;
    for (const [key, member] of Object.entries(members)) {
      if (!member.__compat) continue;
      const property = key.replace(/_static$/, '');
      if (isEverywhere(member)) present.add(property);
      else if (property !== key) statics.push({ object, property, message });
      else missing.add(property);
    }
  }
  const names = [...missing].filter((property) => !present.has(property));
  return [...statics, ...names.map((property) => ({ property, message }))];
}

export default [
  // Programs of the course and of the test cases are data.
  { ignores: ['target', 'exercises', 'tests/cases'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  // What the pages load must run in the browsers of package.json: syntax, globals and members.
  { ...escompat.configs['flat/recommended'], files: ['static/**'] },
  {
    files: ['static/**'],
    languageOptions: { globals: globals.browser },
    plugins: { compat },
    // Without the second setting, whatever stands in an `if` passes as a test for the feature.
    settings: { lintAllEsApis: true, ignoreConditionalChecks: true },
    rules: {
      'compat/compat': 'error',
      'no-restricted-properties': ['error', ...missingMembers()],
    },
  },
  {
    files: ['tests/browser/**'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  // What QuickJS has beyond the language.
  {
    files: ['src/engine/node/**'],
    languageOptions: {
      globals: { queueMicrotask: 'readonly', DOMException: 'readonly' },
    },
  },
];
