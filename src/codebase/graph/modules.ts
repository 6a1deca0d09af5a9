import { posix } from 'node:path';
import type { Project, Resolver } from '../../../grammars/grammar';
import { LINKING, type Linking } from '../../../grammars/linking';
import { foldersAbove } from '../../../grammars/paths';
import { MANIFEST, type FileRecord } from '../index/record';
import { byId, remembered } from '../index/tables';

const NO_LINKING: Linking = {};

/** Which files a module's name stands for. It holds as long as the paths and the manifests stay the same. */
export class Modules {
  private readonly ids: Map<string, number>;
  private readonly resolvers = new Map<Linking, Resolver | undefined>();
  private readonly resolved = new Map<number, Map<string, number[]>>();
  private project: Project | undefined;

  constructor(private records: readonly FileRecord[]) {
    this.ids = new Map(records.map(({ path }, id) => [path, id]));
  }

  /** Itself if all that it has worked out is true of `records` too, else a new one. */
  following(records: readonly FileRecord[]): Modules {
    const holds =
      records.length === this.records.length &&
      records.every((record, id) => {
        const before = byId(this.records, id);
        return record === before || (record.path === before.path && !MANIFEST.test(record.path));
      });
    if (!holds) return new Modules(records);
    this.records = records;
    return this;
  }

  linking(file: number): Linking {
    return LINKING[byId(this.records, file).contents.language ?? ''] ?? NO_LINKING;
  }

  files(module: string, from: number): number[] {
    const known = remembered(this.resolved, from, () => new Map<string, number[]>());
    return remembered(known, module, () =>
      (this.resolver(from)?.files(module, byId(this.records, from).path) ?? []).flatMap(
        (path) => this.ids.get(path) ?? [],
      ),
    );
  }

  submodule(file: number, name: string): number | undefined {
    return this.ids.get(this.resolver(file)?.submodule?.(byId(this.records, file).path, name) ?? '');
  }

  private resolver(file: number): Resolver | undefined {
    const linking = this.linking(file);
    return remembered(this.resolvers, linking, () => linking.resolver?.((this.project ??= this.describe())));
  }

  private describe(): Project {
    const paths = [...this.ids.keys()];
    const inFolder = new Map<string, string[]>();
    for (const path of paths) remembered(inFolder, posix.dirname(path), () => []).push(path);
    return {
      has: (path) => this.ids.has(path),
      filesIn: (folder) => inFolder.get(folder) ?? [],
      endingWith: byTail(paths),
      foldersEndingWith: byTail([...inFolder.keys()]),
      manifest: (path) => this.records[this.ids.get(path) ?? -1]?.symbols.manifest,
    };
  }
}

function byTail(paths: string[]): (tail: string) => string[] {
  const tails = new Map<string, string[]>();
  for (const path of paths) {
    for (const folder of foldersAbove(path)) {
      remembered(tails, folder === '.' ? path : path.slice(folder.length + 1), () => []).push(path);
    }
  }
  return (tail) => tails.get(tail) ?? [];
}
