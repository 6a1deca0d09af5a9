<script lang="ts">
  import Button from '../../controls/Button.svelte';
  import { act } from '../../host.svelte';
  import Card from './Card.svelte';

  let { commands }: { commands: string[] } = $props();
</script>

<Card title="Run the project’s commands?" mark={{ name: 'terminal', tone: 'accent' }} urgent>
  <p>To prove the change, Fixwright needs to run these in the job’s worktree:</p>
  <ul class="stack tight" aria-label="Commands">
    {#each commands as command, index (index)}<li class="command">{command}</li>{/each}
  </ul>
  <p>They will run tests and code that a model wrote. Outside a sandbox, that code has your rights.</p>
  <div class="row">
    <Button primary onclick={() => act({ type: 'allowCommands', allow: 'job' })}>Allow for This Job</Button>
    <Button onclick={() => act({ type: 'allowCommands', allow: 'always' })}>Always Allow</Button>
    <Button onclick={() => act({ type: 'allowCommands', allow: 'never' })}>Don’t Run</Button>
  </div>
  <p class="muted small">
    Always Allow holds for this repository until a command changes. If they don’t run, the job goes on and its
    change is not verified. <span class="code">.fixwright.json</span> can name other commands, or a sandbox.
  </p>
</Card>
