import { defineConfig } from 'vite';

export default defineConfig({
  base: '/bots/',
  logLevel: 'warn',
  build: {
    outDir: '../../../dist/apps/admin/public',
    emptyOutDir: true,
    reportCompressedSize: false,
    // The content policy allows no data: URLs.
    assetsInlineLimit: 0,
    // "use client" in the libraries is for server rendering, which the portal has none of.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
