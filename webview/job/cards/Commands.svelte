<script lang="ts">
  import type { ShownJob } from '../../../src/protocol/panel';
  import { act } from '../../host.svelte';
  import JobActions from '../JobActions.svelte';
  import Card from './Card.svelte';

  let { view }: { view: ShownJob } = $props();

  const answer = (allow: 'job' | 'always' | 'never') => () => act({ type: 'allowCommands', allow });
</script>

<Card title="Run the project’s commands?" mark={{ name: 'terminal', tone: 'accent' }} urgent>
  <p>To prove the change, Fixwright needs to run these in the job’s worktree:</p>
  <ul class="stack tight" aria-label="Commands">
    {#each view.job.work.requestedCommands as command, index (index)}<li class="command">{command}</li>{/each}
  </ul>
  <p>
    They run tests and code that a model wrote. Outside a sandbox, that code can do anything that you can.
  </p>
  <JobActions
    {view}
    primary={{ label: 'Allow for This Job', run: answer('job') }}
    secondary={{ label: 'Don’t Run', run: answer('never') }}
    more={[[{ label: 'Always Allow in This Repository', run: answer('always') }]]}
  />
  <p class="muted small">
    If they don’t run, the job continues and its change is not verified.
    <span class="code">.fixwright.json</span> can name other commands, or a sandbox.
  </p>
</Card>
