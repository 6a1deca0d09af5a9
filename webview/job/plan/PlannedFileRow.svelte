<script lang="ts">
  import type { PlannedFile } from '../../../src/domain/job/plan';
  import Icon from '../../controls/Icon.svelte';
  import PlaceLink from '../../parts/PlaceLink.svelte';
  import { FILE_ACTIONS } from '../labels';

  let { file }: { file: PlannedFile } = $props();
  const { path, action, functions } = $derived(file);
</script>

<li class="marked">
  <Icon {...FILE_ACTIONS[action].mark} />
  <div class="row">
    {#if action === 'create'}<span>{path}</span>{:else}<PlaceLink place={{ path }} />{/if}
    {#if action !== 'change'}<span class="muted small">{FILE_ACTIONS[action].text}</span>{/if}
    {#each functions as { name, start, end }, index (index)}
      <span class="code">
        {#if start}<PlaceLink place={{ path, start, end }} label={name} />{:else}{name}{/if}
      </span>
    {/each}
  </div>
</li>
