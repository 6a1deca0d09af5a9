import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/repository';
import { project, useTool } from './support';

const json = JSON.stringify;
const TSCONFIG = json({
  compilerOptions: {
    outDir: 'dist',
    rootDir: 'src',
    incremental: true,
    types: [],
    lib: ['es5'],
    skipLibCheck: true,
  },
  include: ['src'],
});

/** The cart's tests load the build of sums, which tsc makes. */
const WORKSPACE = {
  '.gitignore': 'node_modules/\ndist/\n*.tsbuildinfo\n.yarn/\n.pnp.*\n',
  'package.json': json({ private: true, workspaces: ['packages/*'] }),
  'packages/sums/package.json': json({
    name: 'sums',
    version: '1.0.0',
    main: 'dist/index.js',
    scripts: { build: 'tsc' },
    devDependencies: { typescript: '5.4.5' },
  }),
  'packages/sums/tsconfig.json': TSCONFIG,
  'packages/sums/src/index.ts': 'export const add = (a: number, b: number) => a + Math.abs(b);\n',
  'packages/cart/package.json': json({
    name: 'cart',
    scripts: { test: 'mocha' },
    dependencies: { sums: 'workspace:*' },
    devDependencies: { mocha: '10' },
  }),
  'packages/cart/test/cart.test.js':
    "it('adds', () => require('assert').equal(require('sums').add(1, 2), 3));\n",
};
const NEW_TEST = {
  'packages/cart/test/refund.test.js':
    "it('refunds', () => require('assert').equal(require('sums').add(3, -2), 1));\n",
};
const sums = (body: string) => ({
  'packages/sums/src/index.ts': `export const add = (a: number, b: number) => ${body};\n`,
});

const registry = () => execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
const yarn = (more = '') => ({
  '.yarnrc.yml': `npmRegistryServer: "${registry()}"\nunsafeHttpWhitelist: ["${new URL(registry()).hostname}"]\nenableImmutableInstalls: false\nenableTelemetry: false\n${more}`,
});

const CASES = [
  ["Yarn's Plug'n'Play", 'yarn', yarn, true],
  ['Yarn with node_modules', 'yarn', () => yarn('nodeLinker: node-modules\n'), true],
  ['Bun', 'bun', () => ({}), true],
  ['Bun, with nothing installed', 'bun', () => ({}), false],
  ['pnpm', 'pnpm', () => ({ 'pnpm-workspace.yaml': "packages: ['packages/*']\n" }), true],
] as const;

for (const [name, tool, files, staysInstalled] of CASES) {
  test.skipIf(!useTool(tool))(
    `${name}: a fix is proven through a sibling's build, and a break there fails`,
    async () => {
      const prepare = (root: string) => {
        const run = (program: string, ...words: string[]) =>
          execFileSync(program, words, { cwd: root, stdio: 'pipe' });
        run(tool, 'install');
        run('git', 'add', '-A');
        run('git', 'commit', '-qm', 'Lock');
        writeFiles(root, { 'packages/sums/dist/index.js': 'throw new Error("the checkout");' });
        for (const folder of staysInstalled ? [] : ['', 'packages/sums', 'packages/cart'])
          rmSync(path.join(root, folder, 'node_modules'), { recursive: true, force: true });
      };
      const { repository, commit, reproduce, prove } = await project(
        { ...WORKSPACE, ...files() },
        { prepare },
      );
      const before = repository.git('status', '--porcelain', '--ignored');
      const { reproduction, ...outcome } = await reproduce(NEW_TEST);
      expect(outcome).toMatchObject({ kind: 'reproduced' });
      const verdictOn = (body: string) => prove(commit(sums(body), reproduction.commit), { reproduction });
      expect(await verdictOn('a + b')).toMatchObject({ result: 'proven' });
      expect(await verdictOn('1')).toMatchObject({ result: 'failed', parts: { adds: 'broken' } });
      expect(repository.git('status', '--porcelain', '--ignored')).toBe(before);
    },
  );
}
