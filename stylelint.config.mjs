// Checks the styles against the browserslist of package.json. The first plugin has MDN's data and the second has
// Can I Use's, and each finds what the other misses.
const message = (found) => `A browser in the browserslist of package.json lacks ${found}`;

export default {
  plugins: ['stylelint-browser-compat', 'stylelint-no-unsupported-browser-features'],
  reportNeedlessDisables: true,
  rules: {
    'plugin/browser-compat': [
      true,
      {
        allow: {
          prefix: true,
          partialImplementation: true,
          features: [
            // Refinements that a page can do without.
            'properties.accent-color',
            'properties.resize',
            'properties.text-size-adjust',
            // Each engine's own name for the parts of a progress bar.
            'selectors.-moz-progress-bar',
            'selectors.-webkit-progress-bar',
            'selectors.-webkit-progress-value',
            // `start` and `end`, which the plugin takes for flexbox's. Use them in grids only.
            'properties.align-content.flex_context.start_end',
            'properties.align-items.flex_context.start_end',
          ],
        },
      },
    ],
    'plugin/no-unsupported-browser-features': [
      true,
      {
        ignorePartialSupport: true,
        // Each is missing only where it has no use: the first two on iOS, the last on a Mac.
        ignore: ['css-resize', 'css3-cursors-grab', 'css-touch-action'],
      },
    ],
    // What both plugins miss.
    'function-disallowed-list': [['light-dark'], { message }],
    'property-disallowed-list': [
      [/^(appearance|user-select)$/],
      { message: (name) => `Safari 15 needs -webkit-${name}` },
    ],
    'declaration-property-value-disallowed-list': [
      { 'overflow-wrap': ['anywhere'], content: [/['")]\s+\/\s/] },
      { message: (name, value) => message(`${name}: ${value}`) },
    ],
  },
};
