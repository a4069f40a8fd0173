import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  base: '/static/',
  logLevel: 'warn',
  // The Markdown parser's browser build decodes entities through innerHTML, which the policy forbids.
  resolve: { conditions: ['worker', ...defaultClientConditions] },
  build: {
    assetsDir: '',
    // The policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The first releases with light-dark(), which the themes are written in.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    license: { fileName: 'licences.md' },
    chunkSizeWarningLimit: 900,
    reportCompressedSize: false,
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
});
