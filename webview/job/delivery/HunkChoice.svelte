<script lang="ts">
  import type { Hunk } from '../../../src/domain/hunks/hunk';
  import type { ShownJob } from '../../../src/protocol/panel';
  import Checkbox from '../../controls/Checkbox.svelte';
  import { facts } from '../../format';
  import { send } from '../../host.svelte';
  import Fold from '../../parts/Fold.svelte';

  let { view }: { view: ShownJob } = $props();

  const MOST_SHOWN_UNFOLDED = 6;

  const { decisions } = $derived(view.job);
  const hunks = $derived(view.changes.flatMap((change) => change.hunks));
  const isChosen = ({ id }: Hunk) => decisions[id] !== 'rejected';
  const labelOf = ({ id, path, offset, added, removed }: Hunk) =>
    facts(
      `${path}:${offset + 1}`,
      `+${added.length} −${removed.length}`,
      decisions[id] === 'accepted' && 'in your files',
    );
</script>

{#if hunks.length > 1 || !hunks.every(isChosen)}
  <Fold
    title="Hunks to include"
    gist="{hunks.filter(isChosen).length} of {hunks.length}"
    startsOpen={hunks.length <= MOST_SHOWN_UNFOLDED}
  >
    <ul>
      {#each hunks as hunk (hunk.id)}
        <li>
          <Checkbox
            label={labelOf(hunk)}
            checked={isChosen(hunk)}
            onchange={(chosen) =>
              send('decide', { hunkIds: [hunk.id], decision: chosen ? null : 'rejected' })}
          />
        </li>
      {/each}
    </ul>
  </Fold>
{/if}
