<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import { act } from '../host.svelte';
</script>

<p class="marked">
  <Icon name="git-commit" tone="warning" />
  <span>
    Your HEAD has moved since this job began.
    <Button link onclick={() => act({ type: 'rebase' })}>Rebase</Button>
  </span>
</p>
