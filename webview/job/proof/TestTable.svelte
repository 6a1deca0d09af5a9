<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { PART_NAMES } from '../../../src/domain/proof/describe';
  import type { ProvenTest } from '../../../src/domain/proof/proof';
  import Icon, { type Mark } from '../../controls/Icon.svelte';
  import PlaceLink from '../../parts/PlaceLink.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';

  let { label, tests }: { label: string; tests: ProvenTest[] } = $props();

  const STATES: Record<ProvenTest['before'], { text: string; mark: Mark }> = {
    passed: { text: 'Passed', mark: { name: 'check', tone: 'good' } },
    failed: { text: 'Failed', mark: { name: 'close', tone: 'bad' } },
    skipped: { text: 'Skipped', mark: { name: 'debug-step-over', tone: 'muted' } },
    'timed-out': { text: 'Timed out', mark: { name: 'watch', tone: 'bad' } },
    'not-run': { text: 'Not run', mark: { name: 'dash', tone: 'muted' } },
  };
  const unfolded = new SvelteSet<number>();
</script>

<div class="frame">
  <table aria-label={label}>
    <thead class="muted small">
      <tr><th scope="col">Test</th><th scope="col">Before</th><th scope="col">After</th></tr>
    </thead>
    <tbody>
      {#each tests as { name, path, part, before, after, message }, index (index)}
        <tr class="test">
          <th scope="row">
            {name}
            <div class="row small">
              {#if PART_NAMES[part]}<span class="part">{PART_NAMES[part]}</span>{/if}
              {#if path}<PlaceLink place={{ path }} />{/if}
              {#if message}
                <button
                  type="button"
                  class="link"
                  aria-expanded={unfolded.has(index)}
                  onclick={() => unfolded.delete(index) || unfolded.add(index)}
                >
                  Failure
                </button>
              {/if}
            </div>
          </th>
          {#each [STATES[before], STATES[after]] as { text, mark }, side (side)}
            <td title={text}>
              <span class="marked"><Icon {...mark} /><span class="word">{text}</span></span>
            </td>
          {/each}
        </tr>
        {#if message && unfolded.has(index)}
          <tr><td colspan="3"><TextBlock label="Failure of {name}" text={message} /></td></tr>
        {/if}
      {/each}
    </tbody>
  </table>
</div>

<style>
  .frame {
    container-type: inline-size;
  }

  table {
    width: 100%;
    border-collapse: collapse;
  }

  th,
  td {
    padding: 4px 0;
    font-weight: normal;
    text-align: start;
    vertical-align: top;
  }

  thead th {
    padding-top: 0;
  }

  tr > :not(:first-child) {
    width: 1%;
    padding-inline-start: 12px;
    white-space: nowrap;
  }

  .test {
    border-top: 1px solid var(--line);
  }

  .row {
    row-gap: 0;
  }

  .part {
    font-weight: 600;
  }

  @container (max-width: 340px) {
    .word {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }

    tr > :not(:first-child) {
      padding-inline-start: 6px;
    }
  }
</style>
