import path from 'node:path';
import { Codebase } from '../../codebase/codebase';
import type { IndexStatus } from '../../domain/codebase';
import type { Repository } from '../../git/repository';
import type { Host } from '../project';

export function openCodebase(
  repository: Repository,
  host: Host,
  onStatus: (status: IndexStatus) => void,
): Codebase {
  return new Codebase({
    root: repository.root,
    indexFolder: host.indexFolder?.(repository) ?? path.join(host.home, 'indexes', repository.key),
    folders: () => host.settings().index.folders,
    embedder: () => host.models.embedderSpec(host.settings().embedder),
    onStatus,
  });
}
