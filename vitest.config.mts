import path from 'node:path';
import { defineConfig } from 'vitest/config';

const textFiles = {
  name: 'text-files',
  transform: (text: string, id: string) =>
    /\.(md|scm)$/.test(id) ? { code: `export default ${JSON.stringify(text)};`, map: null } : null,
};

const built = { globalSetup: ['test/support/build.ts'] };

const project = (name: string, include: string, seconds: number, more = {}) => ({
  extends: true,
  test: {
    name,
    include: [include],
    testTimeout: seconds * 1000,
    hookTimeout: seconds * 1000,
    ...built,
    ...more,
  },
});

const packaged = { globalSetup: [...built.globalSetup, 'test/e2e/package.ts'] };

export default defineConfig({
  plugins: [textFiles],
  define: { BUNDLE_FOLDER: JSON.stringify(path.join(import.meta.dirname, 'dist')) },
  test: {
    setupFiles: ['test/support/isolate.ts'],
    maxWorkers: 2,
    tags: [{ name: 'slow', description: 'Too long for CI.', timeout: 600_000 }],
    projects: [
      {
        ...project('fast', 'test/**/*.fast.ts', 30, { globalSetup: [], isolate: false }),
        // A test that starts a bundle fails here, even when an earlier build has left one.
        define: { BUNDLE_FOLDER: JSON.stringify(path.join(import.meta.dirname, 'not-built')) },
      },
      project('unit', 'test/**/*.test.ts', 90, { exclude: ['test/fixtures/**'] }),
      project('models', 'test/**/*.real.ts', 600, { fileParallelism: false }),
      project('slow', 'test/**/*.slow.ts', 600),
      project('toolchains', 'test/**/*.toolchain.ts', 900),
      project('agents', 'test/**/*.agents.ts', 600, { fileParallelism: false }),
      project('faults', 'test/bench/faults/*.faults.ts', 1800),
      project('editor', 'test/e2e/**/*.e2e.ts', 240, packaged),
      project('tour', 'test/e2e/**/*.tour.ts', 240, packaged),
      project('contrast', 'test/e2e/**/*.{e2e,tour}.ts', 240, {
        ...packaged,
        env: { FIXWRIGHT_CONTRAST: '1' },
      }),
      project('demo', 'test/e2e/demo.ts', 900, packaged),
      project('listing', 'test/bench/issues/listing.ts', 900),
      project('issues', 'test/bench/issues/measure.ts', 900, packaged),
    ],
  },
});
