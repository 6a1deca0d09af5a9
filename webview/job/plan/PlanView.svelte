<script lang="ts">
  import type { Plan } from '../../../src/domain/job/plan';
  import Section from '../../parts/Section.svelte';
  import Words from '../../parts/Words.svelte';
  import Citations from '../../research/Citations.svelte';
  import Risks from '../risks/Risks.svelte';
  import PlannedFileRow from './PlannedFileRow.svelte';

  /** `title` is the issue's, which is shown above. */
  let { plan, title }: { plan: Plan; title: string } = $props();

  const isRepeat = $derived([title, ...plan.tasks.map((task) => task.title)].includes(plan.summary));
</script>

{#if plan.summary && !isRepeat}<p class="prose"><Words text={plan.summary} /></p>{/if}
<ol class="stack" aria-label="Tasks">
  {#each plan.tasks as task, index (index)}
    <li class="marked">
      <span class="number small" aria-hidden="true">{index + 1}</span>
      <div class="grow stack tight">
        <h3><Words text={task.title} /></h3>
        {#if task.detail && task.detail !== task.title}<p class="prose"><Words text={task.detail} /></p>{/if}
        <ul class="stack tight">
          {#each task.files as file, position (position)}<PlannedFileRow {file} />{/each}
        </ul>
        {#if task.doneWhen}<p class="muted prose">Done when: <Words text={task.doneWhen} /></p>{/if}
      </div>
    </li>
  {/each}
</ol>
{#if plan.risks.length > 0}
  <Section title="Risks"><Risks risks={plan.risks} /></Section>
{/if}
{#if plan.tests.length > 0}
  <Section title="Tests needed">
    <ul class="bullets">
      {#each plan.tests as test, index (index)}<li class="prose"><Words text={test} /></li>{/each}
    </ul>
  </Section>
{/if}
<Citations citations={plan.citations} />

<style>
  .number {
    flex: none;
    width: 20px;
    margin-inline-end: 2px;
    border: 1px solid var(--line);
    border-radius: 50%;
    line-height: 18px;
    text-align: center;
  }
</style>
