import type { Attempt } from '../../../src/domain/job/attempt';
import type { Outcome } from '../../../src/domain/job/outcome';
import type { Mark } from '../../controls/Icon.svelte';

const RESULTS: Record<Outcome['kind'] | 'running' | 'stopped', { text: string; mark: Mark }> = {
  passed: { text: 'Passed', mark: { name: 'check', tone: 'good' } },
  'changes-requested': { text: 'Changes requested', mark: { name: 'reply', tone: 'warning' } },
  inconclusive: { text: 'Inconclusive', mark: { name: 'warning', tone: 'warning' } },
  'needs-input': { text: 'Needs input', mark: { name: 'question', tone: 'muted' } },
  failed: { text: 'Failed', mark: { name: 'error', tone: 'bad' } },
  running: { text: 'Running', mark: { name: 'loading', tone: 'muted' } },
  stopped: { text: 'Stopped', mark: { name: 'circle-slash', tone: 'muted' } },
};

export const resultOf = ({ outcome }: Attempt, running: boolean) =>
  RESULTS[outcome?.kind ?? (running ? 'running' : 'stopped')];
