<script lang="ts">
  import type { PlannedCommand } from '../../../src/domain/job/plan';
  import IconButton from '../../controls/IconButton.svelte';
  import { capitalised } from '../../format';
  import Section from '../../parts/Section.svelte';

  let { commands, onremove }: { commands: PlannedCommand[]; onremove?: (index: number) => void } = $props();
</script>

{#if commands.length > 0}
  <Section title="Commands approved with the plan">
    <p class="muted">
      They run in the job’s worktree after the coder. Outside a sandbox, they have your rights.
    </p>
    <ul class="stack tight" aria-label="Planned commands">
      {#each commands as { purpose, command }, index (index)}
        <li>
          <span class="purpose muted small">{capitalised(purpose)}</span>
          <span class="command grow">{command}</span>
          {#if onremove}
            <IconButton icon="trash" label="Remove command {index + 1}" onclick={() => onremove(index)} />
          {/if}
        </li>
      {/each}
    </ul>
  </Section>
{/if}

<style>
  li {
    display: flex;
    align-items: center;
    gap: 4px;
  }

  .purpose {
    flex: 0 0 5em;
  }
</style>
