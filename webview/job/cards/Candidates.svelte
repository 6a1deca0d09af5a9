<script lang="ts">
  import type { Understanding } from '../../../src/domain/job/understanding';
  import type { ShownJob } from '../../../src/protocol/panel';
  import { act } from '../../host.svelte';
  import PathPicker from '../../parts/PathPicker.svelte';
  import JobActions from '../JobActions.svelte';
  import Card from './Card.svelte';

  let { view, understanding }: { view: ShownJob; understanding: Understanding } = $props();
  let picked = $state<string[]>([]);

  const pick = (paths: string[]) => act({ type: 'pickFiles', paths });
</script>

<Card title="Pick the files" mark={{ name: 'search', tone: 'accent' }} urgent>
  <p>Fixwright is not sure where the change belongs. Select the files that need to change.</p>
  <PathPicker label="Likely files" files={understanding.candidates} bind:picked />
  <JobActions
    {view}
    primary={picked.length > 0
      ? { label: 'Use These Files', run: () => pick(picked) }
      : { label: 'Use Best Guess', run: () => pick([]) }}
  />
  {#if understanding.files.length > 0}
    <p class="muted small">The best guess is {understanding.files.join(', ')}.</p>
  {/if}
</Card>
