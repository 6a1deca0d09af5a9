<script lang="ts">
  import type { PlannedCommand } from '../../../src/domain/job/plan';
  import IconButton from '../../controls/IconButton.svelte';
  import { capitalised } from '../../format';
  import Section from '../../parts/Section.svelte';

  interface Props {
    commands: PlannedCommand[];
    testCommands?: string[];
    onremove?: (index: number) => void;
  }
  let { commands, testCommands = [], onremove }: Props = $props();

  const all = $derived([...commands, ...testCommands.map((command) => ({ purpose: 'test', command }))]);
</script>

{#if all.length > 0}
  <Section title="Commands">
    <ul class="stack tight" aria-label="Planned commands">
      {#each all as { purpose, command }, index (index)}
        <li>
          <span class="purpose muted small">
            {purpose === all[index - 1]?.purpose ? '' : capitalised(purpose)}
          </span>
          <span class="command grow">{command}</span>
          {#if onremove}
            <IconButton icon="trash" label="Remove command {index + 1}" onclick={() => onremove(index)} />
          {/if}
        </li>
      {/each}
    </ul>
    <p class="muted small">
      Approving allows these. They run code that a model wrote, with your permissions unless sandboxed.
    </p>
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
