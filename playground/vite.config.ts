import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  build: { outDir: '../build/playground', emptyOutDir: true, target: 'es2022', chunkSizeWarningLimit: 1000 },
  preview: { host: '127.0.0.1' },
});
