<script lang="ts">
  import type { ToolRow } from '../../../src/protocol/tool-row';
  import type { Mark } from '../../controls/Icon.svelte';
  import Fold from '../../parts/Fold.svelte';
  import ToolDetails from './ToolDetails.svelte';

  let { row, running }: { row: ToolRow; running: boolean } = $props();

  const ICONS: Partial<Record<string, string>> = {
    read: 'file',
    search: 'search',
    callers: 'references',
    edit: 'edit',
    write: 'new-file',
    move: 'arrow-right',
    delete: 'trash',
    run: 'terminal',
    test: 'beaker',
  };

  const { callId, index, title, outcome } = $derived(row);
  const icon = $derived.by((): Mark & { label?: string } => {
    if (running) return { name: 'loading', tone: 'accent', label: 'Running' };
    if (outcome?.failed) return { name: 'error', tone: 'bad', label: 'Failed' };
    return { name: ICONS[row.name] ?? 'tools', tone: 'muted' };
  });
</script>

<Fold {title} {icon} gist={outcome?.text ?? (running ? '' : 'not run')}>
  <ToolDetails {callId} {index} {title} hasEnded={outcome !== undefined} />
</Fold>
