// Loading the extension as one bundle would stall the extension host, which all extensions share, for a third of
// a second. So it is built as small files, which src/extension/main.ts loads one at a time.
import { readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import esbuild from 'esbuild';

const ENTRY = 'src/extension/wiring.ts';
/** A library is never divided, so a part that holds one may be larger. */
const PART_BYTES = 30_000;

/** Every file that `start` loads, each after those that it imports, with the file that first imports it. */
function inLoadOrder(files, start) {
  const seen = new Set();
  const order = [];
  const visit = (file, importer) => {
    if (seen.has(file)) return;
    seen.add(file);
    for (const { path: imported, kind, external } of files[file].imports)
      if (!external && kind !== 'dynamic-import') visit(imported, file);
    order.push({ file, importer });
  };
  visit(start);
  return order;
}

/** Our modules and the libraries that they import, in load order, in groups of about PART_BYTES. */
function groupsOf({ inputs, outputs }) {
  const [{ inputs: bundled }] = Object.values(outputs);
  const groups = [[]];
  let bytes = 0;
  for (const { file, importer } of inLoadOrder(inputs, ENTRY)) {
    bytes += bundled[file]?.bytesInOutput ?? 0;
    // A library's files may import each other in a cycle, and work only when entered by its main file.
    if (!importer?.startsWith('src/')) continue;
    groups.at(-1).push(file);
    if (bytes < PART_BYTES) continue;
    groups.push([]);
    bytes = 0;
  }
  return groups;
}

/** esbuild starts a new file wherever the set of entry points that reach a module changes. Entry N reaches groups 0 to N. */
const entriesFor = (groups) => ({
  name: 'group-entries',
  setup(bundler) {
    bundler.onResolve({ filter: /^group:/ }, ({ path: name }) => ({ path: name, namespace: 'group' }));
    bundler.onLoad({ filter: /./, namespace: 'group' }, ({ path: name }) => ({
      contents: groups
        .slice(0, Number(name.slice('group:'.length)) + 1)
        .flat()
        .map((file) => `import ${JSON.stringify(`./${file}`)};`)
        .join('\n'),
      resolveDir: bundler.initialOptions.absWorkingDir,
    }));
  },
});

/** Writes the parts into `dist`. Returns their names in load order, the entry last, and esbuild's metafile. */
export async function buildExtensionParts(options, dist) {
  const common = { ...options, outdir: dist, format: 'esm', write: false, metafile: true };
  const groups = groupsOf((await esbuild.build({ ...common, entryPoints: [ENTRY] })).metafile);
  const { outputFiles, metafile } = await esbuild.build({
    ...common,
    entryPoints: [ENTRY, ...groups.map((_group, index) => `group:${index}`)],
    splitting: true,
    entryNames: 'extension-[hash]',
    chunkNames: 'extension-[hash]',
    plugins: [entriesFor(groups), ...options.plugins],
    logOverride: { 'ignored-bare-import': 'silent' },
  });
  const entryOf = (file) =>
    metafile.outputs[path.relative(options.absWorkingDir, file).replaceAll('\\', '/')].entryPoint;
  const parts = outputFiles.filter((part) => !entryOf(part.path)?.startsWith('group:'));

  // esbuild splits only ES modules, but the editor gives `vscode` and its proxy settings to `require`.
  const { platform, target, minifyWhitespace, lineLimit } = options;
  const asCommonJs = { format: 'cjs', platform, target, minifyWhitespace, lineLimit };
  await Promise.all(
    parts.map(async (part) => writeFile(part.path, (await esbuild.transform(part.text, asCommonJs)).code)),
  );
  const written = new Set(parts.map((part) => path.basename(part.path)));
  for (const name of await readdir(dist))
    if (name.startsWith('extension-') && !written.has(name)) await rm(path.join(dist, name), { force: true });

  const [entry] = Object.entries(metafile.outputs).find(([, { entryPoint }]) => entryPoint === ENTRY);
  return { names: inLoadOrder(metafile.outputs, entry).map(({ file }) => path.basename(file)), metafile };
}
