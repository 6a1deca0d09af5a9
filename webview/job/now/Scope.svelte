<script lang="ts">
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import PathPicker from '../../parts/PathPicker.svelte';
  import Card from './Card.svelte';

  let { requested }: { requested: string[] } = $props();
  let refused = $state<string[]>([]);

  const others = (paths: string[]) => requested.filter((path) => !paths.includes(path));
  const allowed = $derived(others(refused));
</script>

<Card title="Widen the plan?" mark={{ name: 'shield', tone: 'accent' }} urgent>
  <p>The coder wants to write to files outside the plan that you approved. Those writes were held back.</p>
  <PathPicker
    label="Files outside the plan"
    files={requested.map((path) => ({ path }))}
    bind:picked={() => allowed, (picked) => (refused = others(picked))}
  />
  <div class="row">
    <Button primary disabled={allowed.length === 0} onclick={() => act({ type: 'widen', paths: allowed })}>
      Allow
    </Button>
    <Button onclick={() => act({ type: 'widen', paths: [] })}>Keep to the Plan</Button>
  </div>
</Card>
