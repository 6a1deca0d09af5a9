import { getContext, setContext } from 'svelte';
import type { Attempt } from '../../../src/domain/job/attempt';
import { toolEventsOf, type ToolRow } from '../../../src/protocol/tool-row';
import { growingList } from '../../growing-list.svelte';
import { call } from '../../host.svelte';

const KEY = Symbol();

/** Keeps a job's tool calls for every list on its screen. */
export function provideToolRows(attempts: () => Attempt[]): void {
  const list = growingList(
    () => toolEventsOf(attempts()),
    ({ callId }: ToolRow) => callId,
    (fromCallId) => call('listToolRows', { fromCallId }),
  );
  setContext(KEY, (ids: string[]) => (list.items ?? []).filter(({ attemptId }) => ids.includes(attemptId)));
}

export const useToolRows = () => getContext<(attemptIds: string[]) => ToolRow[]>(KEY);
