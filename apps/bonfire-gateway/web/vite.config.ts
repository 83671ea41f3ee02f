import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../../../dist/apps/bonfire-gateway/public',
    emptyOutDir: true,
    reportCompressedSize: false,
    // Farcaster's SDK, which loads only inside a Farcaster client.
    chunkSizeWarningLimit: 1000,
  },
});
