import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { wireitLine } from './scripts';
import type { ProjectFiles } from './source';

const Table = z.record(z.string(), z.string()).catch({});
const Wireit = z.object({
  command: z.string().optional(),
  dependencies: z
    .array(z.union([z.string(), z.object({ script: z.string() }).transform(({ script }) => script)]))
    .catch([]),
  env: Table,
});
const Manifest = z
  .object({
    name: z.string().catch(''),
    scripts: Table,
    dependencies: Table,
    devDependencies: Table,
    peerDependencies: Table,
    workspaces: z.unknown().optional(),
    wireit: z.record(z.string(), Wireit).catch({}),
  })
  .transform(({ wireit, ...manifest }) => {
    const lines = Object.entries(wireit).map(([name, script]): [string, string] => [
      name,
      wireitLine(script),
    ]);
    return { ...manifest, scripts: { ...manifest.scripts, ...Object.fromEntries(lines) } };
  });
export type Manifest = z.infer<typeof Manifest>;

export const manifestOf = (source: ProjectFiles, folder: string): Manifest =>
  Manifest.safeParse(parse(source.text(folder, 'package.json'))).data ?? Manifest.parse({});

export const needsOf = (manifest: Manifest) => ({ ...manifest.dependencies, ...manifest.devDependencies });
