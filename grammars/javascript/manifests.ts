import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { Project } from '../grammar';

const text = z.string().optional().catch(undefined);

const Package = z
  .object({ name: text, source: text, module: text, main: text, exports: z.unknown(), imports: z.unknown() })
  .partial()
  .catch({});
export type Package = z.infer<typeof Package>;

const TsConfig = z
  .object({
    extends: z.union([z.string(), z.array(z.string())]).optional(),
    compilerOptions: z.object({ baseUrl: text, paths: z.unknown().optional() }).optional(),
  })
  .catch({});

export interface Aliases {
  baseUrl?: string;
  /** The `paths` option, and the folder of the file that sets it. */
  paths?: { map: unknown; folder: string };
}

export const readPackage = (project: Project, path: string): Package =>
  Package.parse(parse(project.manifest(path) ?? ''));

/** What a tsconfig.json says about bare module names, with all that it extends. */
export function readAliases(project: Project, path: string, seen = new Set<string>()): Aliases {
  if (seen.has(path)) return {};
  seen.add(path);
  const config = TsConfig.parse(parse(project.manifest(path) ?? ''));
  const folder = posix.dirname(path);
  const aliases: Aliases = {};
  for (const base of [config.extends ?? []].flat()) {
    const file = posix.join(folder, base.endsWith('.json') ? base : `${base}.json`);
    Object.assign(aliases, readAliases(project, file, seen));
  }
  const { baseUrl, paths } = config.compilerOptions ?? {};
  if (baseUrl !== undefined) aliases.baseUrl = posix.join(folder, baseUrl);
  if (paths) aliases.paths = { map: paths, folder };
  return aliases;
}

/** Looks `name` up in a map such as `paths` or `exports`, whose keys may hold one `*`. Most specific first. */
export function mapped(map: unknown, name: string): string[] {
  if (typeof map !== 'object' || map === null) return [];
  return Object.entries(map)
    .sort(([a], [b]) => Number(b === name) - Number(a === name) || b.indexOf('*') - a.indexOf('*'))
    .flatMap(([key, targets]) => {
      const [before = '', after] = key.split('*');
      if (after === undefined) return key === name ? stringsIn(targets) : [];
      if (!name.startsWith(before) || !name.endsWith(after)) return [];
      const middle = name.slice(before.length, name.length - after.length);
      return stringsIn(targets).map((target) => target.replace('*', () => middle));
    });
}

/** Every target, whatever conditions lead to it. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
