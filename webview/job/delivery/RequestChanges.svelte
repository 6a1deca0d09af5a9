<script lang="ts">
  import type { Job } from '../../../src/domain/job/job';
  import { act } from '../../host.svelte';
  import MessageForm from '../../parts/MessageForm.svelte';
  import PathPicker from '../../parts/PathPicker.svelte';

  let { job, hunkId, onclose }: { job: Job; hunkId?: string; onclose: () => void } = $props();
  let paths = $state<string[]>([]);

  async function request(instruction: string) {
    const wasSent = await act({ type: 'requestChanges', instruction, hunkId, paths });
    if (wasSent) onclose();
    return wasSent;
  }
</script>

<MessageForm
  id="changes {job.id} {hunkId ?? ''}"
  label={hunkId ? 'What should change in this hunk?' : 'What should change?'}
  placeholder="The {job.testsFor ? 'tester' : 'coder'} gets one more round. What you accepted stays."
  button="Request Changes"
  primary={!hunkId}
  focused
  onsend={request}
  oncancel={onclose}
>
  {#snippet fields()}
    {#if job.work.blocked.length > 0}
      <div>
        <p class="muted">Also allow writes to:</p>
        <PathPicker
          label="Blocked files"
          files={job.work.blocked.map((path) => ({ path }))}
          bind:picked={paths}
        />
      </div>
    {/if}
  {/snippet}
</MessageForm>
