<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import { act } from '../host.svelte';
</script>

<div class="row">
  <p class="marked"><Icon name="git-commit" tone="warning" />Your HEAD has moved since this job began.</p>
  <Button onclick={() => act({ type: 'rebase' })}>Rebase</Button>
</div>
