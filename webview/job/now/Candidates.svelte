<script lang="ts">
  import type { Understanding } from '../../../src/domain/job/understanding';
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import PathPicker from '../../parts/PathPicker.svelte';
  import Card from './Card.svelte';

  let { understanding }: { understanding: Understanding } = $props();
  let picked = $state<string[]>([]);
</script>

<Card title="Pick the files" mark={{ name: 'search', tone: 'accent' }} urgent>
  <p>Fixwright is not sure where the change belongs. Tick the files that need to change.</p>
  <PathPicker label="Candidates" files={understanding.candidates} bind:picked />
  <div class="row">
    <Button primary disabled={picked.length === 0} onclick={() => act({ type: 'pickFiles', paths: picked })}>
      Use These Files
    </Button>
    <Button onclick={() => act({ type: 'pickFiles', paths: [] })}>Use Best Guess</Button>
  </div>
  {#if understanding.files.length > 0}
    <p class="muted small">The best guess is {understanding.files.join(', ')}.</p>
  {/if}
</Card>
