<script lang="ts">
  import type { ShownJob } from '../../src/domain/panel';
  import Icon, { type Mark } from '../controls/Icon.svelte';
  import { STAGE_NAMES } from './words';

  let { stages }: Pick<ShownJob, 'stages'> = $props();

  const MARKS: Record<ShownJob['stages'][number]['state'], Mark> = {
    done: { name: 'pass', tone: 'good' },
    running: { name: 'loading', tone: 'accent' },
    waiting: { name: 'circle-large-filled', tone: 'accent' },
    stopped: { name: 'stop-circle', tone: 'warning' },
    ahead: { name: 'circle-large', tone: 'muted' },
  };
</script>

<ol class="row" aria-label="Stages">
  {#each stages as { stage, state }, index (index)}
    <li class={{ muted: state === 'ahead' }} aria-current={state !== 'done' && state !== 'ahead' && 'step'}>
      <Icon {...MARKS[state]} />{STAGE_NAMES[stage]}<span class="unseen">, {state}</span>
    </li>
  {/each}
</ol>

<style>
  ol {
    column-gap: 10px;
    font-size: 0.923em;
  }

  li {
    display: flex;
    align-items: center;
    gap: 4px;
  }

  li[aria-current='step'] {
    font-weight: 600;
  }

  @media (min-width: 760px) {
    li + li::before {
      content: '';
      width: clamp(4px, 3vw - 18px, 28px);
      margin-inline-end: 6px;
      border-top: 1px solid var(--line);
    }
  }
</style>
