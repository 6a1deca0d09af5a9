import type { IndexStatus } from '../../domain/codebase';
import { counted } from '../../domain/text';

type Phase = IndexStatus['phase'];

/** The status bar shows the first of these that any repository is in. */
const MOST_URGENT_FIRST: Phase[] = ['words', 'failed', 'vectors', 'cancelled', 'idle', 'ready'];

const fraction = ({ done, total }: IndexStatus, between: string) =>
  total > 0 ? ` ${done.toLocaleString('en')}${between}${total.toLocaleString('en')}` : '';

export const isBusy = ({ phase }: IndexStatus) => phase === 'words' || phase === 'vectors';

/** One status for several repositories. */
export function combine(statuses: IndexStatus[]): IndexStatus | undefined {
  const phase = MOST_URGENT_FIRST.find((each) => statuses.some((status) => status.phase === each));
  const sum = (key: 'done' | 'total') =>
    statuses.reduce((total, status) => total + (status.phase === phase ? status[key] : 0), 0);
  return phase && { phase, done: sum('done'), total: sum('total') };
}

export function labelOf(status: IndexStatus): string {
  const labels: Record<Phase, string> = {
    idle: '$(sync~spin) Fixwright: indexing',
    words: `$(sync~spin) Fixwright: indexing${fraction(status, '/')}`,
    vectors: `$(sync~spin) Fixwright: ready, embedding${fraction(status, '/')}`,
    ready: '$(check) Fixwright: ready',
    cancelled: '$(debug-pause) Fixwright: indexing cancelled',
    failed: '$(warning) Fixwright: indexing failed',
  };
  return labels[status.phase];
}

export function sentenceOf(status: IndexStatus): string {
  const sentences: Record<Phase, string> = {
    idle: 'Indexing is about to start.',
    words: `Indexing${fraction(status, ' of ')} files.`,
    vectors: `Ready. Embedding${fraction(status, ' of ')} files, to search by meaning too.`,
    ready: `Ready, with ${counted(status.total, 'file')}.`,
    cancelled: 'Indexing was cancelled. What was done is kept.',
    failed: 'Indexing failed.',
  };
  return [sentences[status.phase], status.notice].filter(Boolean).join(' ');
}
