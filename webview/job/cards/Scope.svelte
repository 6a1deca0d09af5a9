<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import { act } from '../../host.svelte';
  import PathPicker from '../../parts/PathPicker.svelte';
  import JobActions from '../JobActions.svelte';
  import Card from './Card.svelte';

  let { view }: { view: ShownJob } = $props();
  let refused = $state<string[]>([]);

  const { requested } = $derived(view.job.work);
  const others = (paths: string[]) => requested.filter((path) => !paths.includes(path));
  const allowed = $derived(others(refused));
</script>

<Card title="Allow changes outside the plan?" mark={{ name: 'shield', tone: 'accent' }} urgent>
  <p>The coder needs permission to change files that are not in the plan you approved.</p>
  <PathPicker
    label="Files outside the plan"
    files={requested.map((path) => ({ path }))}
    bind:picked={() => allowed, (picked) => (refused = others(picked))}
  />
  <JobActions
    {view}
    primary={{
      label: 'Allow',
      disabled: allowed.length === 0,
      run: () => act({ type: 'widen', paths: allowed }),
    }}
    secondary={{ label: 'Don’t Allow', run: () => act({ type: 'widen', paths: [] }) }}
  />
</Card>
