<script lang="ts">
  import ChainsScreen from './chains/ChainsScreen.svelte';
  import ChangeScreen from './change/ChangeScreen.svelte';
  import Composer from './composer/Composer.svelte';
  import { keepFocus } from './controls/keep-focus';
  import FindResults from './find/FindResults.svelte';
  import { received } from './host.svelte';
  import IssueTable from './issues/IssueTable.svelte';
  import JobScreen from './job/JobScreen.svelte';
  import MemoryScreen from './memory/MemoryScreen.svelte';
  import ProblemBanner from './parts/ProblemBanner.svelte';
  import StackScreen from './stack/StackScreen.svelte';

  const visit = $derived(received.showing?.visit);
  const screen = $derived(received.showing?.screen);
</script>

<main
  {@attach keepFocus}
  class={{ wide: screen?.kind === 'job' || screen?.kind === 'issues' || screen?.kind === 'stack' }}
>
  {#if received.problem}
    <ProblemBanner problem={received.problem} ondismiss={() => (received.problem = undefined)} />
  {/if}
  {#key visit}
    {#if screen?.kind === 'composer'}
      <Composer {screen} />
    {:else if screen?.kind === 'chains'}
      <ChainsScreen {screen} />
    {:else if screen?.kind === 'change'}
      <ChangeScreen {screen} />
    {:else if screen?.kind === 'find'}
      <FindResults {screen} />
    {:else if screen?.kind === 'issues'}
      <IssueTable {screen} />
    {:else if screen?.kind === 'memory'}
      <MemoryScreen {screen} />
    {:else if screen?.kind === 'stack'}
      <StackScreen {screen} />
    {:else if screen?.kind === 'job'}
      <JobScreen {screen} />
    {:else if screen}
      <div class="stack">
        <h1>Nothing to show</h1>
        <p class="prose">{screen.message}</p>
      </div>
    {/if}
  {/key}
</main>

<style>
  main {
    max-width: 820px;
    margin: 0 auto;
    padding: 20px clamp(12px, 3vw, 28px) 40px;
  }

  @media (min-width: 1000px) {
    .wide {
      max-width: 1280px;
    }
  }
</style>
