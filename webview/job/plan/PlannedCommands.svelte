<script lang="ts">
  import type { SandboxState } from '../../../src/domain/job/permission';
  import type { PlannedCommand } from '../../../src/domain/job/plan';
  import IconButton from '../../controls/IconButton.svelte';
  import { capitalised } from '../../format';
  import Section from '../../parts/Section.svelte';

  interface Props {
    commands: PlannedCommand[];
    testCommands?: string[];
    sandbox?: SandboxState;
    onremove?: (index: number) => void;
  }
  let { commands, testCommands = [], sandbox, onremove }: Props = $props();

  const all = $derived([...commands, ...testCommands.map((command) => ({ purpose: 'verify', command }))]);
</script>

{#if all.length > 0}
  <Section title="Commands">
    <ul aria-label="Planned commands">
      {#each all as { purpose, command }, index (index)}
        <li>
          <span class="purpose muted small">
            {purpose === all[index - 1]?.purpose ? '' : capitalised(purpose)}
          </span>
          <span class="code prose grow">{command}</span>
          {#if onremove}
            <IconButton icon="trash" label="Remove command {index + 1}" onclick={() => onremove(index)} />
          {/if}
        </li>
      {/each}
    </ul>
    {#if sandbox?.state === 'off'}
      <p class="small" title={sandbox.reason}>
        Approving allows these. There is no sandbox, so they run code that a model wrote with your
        permissions.
      </p>
    {:else}
      <p class="muted small">
        Approving allows these. They run code that a model wrote, with your permissions unless sandboxed.
      </p>
    {/if}
  </Section>
{/if}

<style>
  ul {
    padding: 4px 10px;
    border: 1px solid var(--vscode-contrastBorder, transparent);
    border-radius: var(--radius);
    background: var(--vscode-textCodeBlock-background);
  }

  /* A line that wraps must not look like another command. */
  .code {
    padding-inline-start: 2ch;
    text-indent: -2ch;
  }

  li {
    display: flex;
    align-items: baseline;
    gap: 4px;
  }

  .purpose {
    flex: 0 0 4.5em;
  }
</style>
