<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import Fold from '../../parts/Fold.svelte';
  import Section from '../../parts/Section.svelte';
  import { FILE_ACTIONS } from '../labels';
  import HunkDiff from '../diff/HunkDiff.svelte';

  let { changes }: { changes: ShownJob['acceptedEarlier'] } = $props();
</script>

<Section title="Accepted earlier">
  <ul>
    {#each changes as { path, action, hunks } (path)}
      {#each hunks as hunk (hunk.id)}
        <li>
          <Fold
            title={action === 'change' ? `${path}:${hunk.offset + 1}` : path}
            gist="+{hunk.added.length} −{hunk.removed.length}"
            mark={FILE_ACTIONS[action].mark}
          >
            <div><HunkDiff {hunk} /></div>
          </Fold>
        </li>
      {/each}
    {/each}
  </ul>
</Section>
