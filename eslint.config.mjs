import js from '@eslint/js';
import globals from 'globals';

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
  { files: ['static/**'], languageOptions: { globals: globals.browser } },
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
