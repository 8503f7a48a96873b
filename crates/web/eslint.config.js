import js from '@eslint/js';
import globals from 'globals';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-properties': [
        'error',
        ...markup.map((property) => ({ property, message: 'Names must stay text: use make().' })),
      ],
    },
  },
  { files: ['assets/**/*.js'], languageOptions: { globals: globals.browser } },
  // The tests hand some of their functions to the browser.
  { files: ['browser-tests/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
