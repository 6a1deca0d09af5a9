import path from 'node:path';
import { openCodebase } from '../app/search/codebase';
import type { Host } from '../app/project';
import type { Codebase } from '../codebase/codebase';
import type { IndexStatus } from '../domain/codebase';
import { findRepository } from '../git/repository';
import { prepareEmbedder } from './downloads';
import { withHost, type CommonOptions } from './host';
import { progress, say } from './terminal';

let lastNotice: string | undefined;

export function showIndexStatus({ phase, done, total, notice }: IndexStatus): void {
  if (notice && notice !== lastNotice) say(notice);
  lastNotice = notice;
  if (total === 0 || (phase !== 'words' && phase !== 'vectors')) return;
  progress(phase === 'words' ? 'Indexing' : 'Embedding', `${done} of ${total} files`);
}

/** For commands that need the index but not the store. */
export function withCodebase<Value>(
  options: CommonOptions,
  work: (opened: { codebase: Codebase; root: string; host: Host }) => Promise<Value>,
): Promise<Value> {
  return withHost(options, async (host) => {
    const repository = await findRepository(path.resolve(options.repo));
    await prepareEmbedder(host, { named: options.embedder !== undefined, yes: false });
    const codebase = openCodebase(repository, host, showIndexStatus);
    try {
      return await work({ codebase, root: repository.root, host });
    } finally {
      await codebase.close();
    }
  });
}
