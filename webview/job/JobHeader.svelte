<script lang="ts">
  import { isGate } from '../../src/domain/job/cursor';
  import type { Base } from '../../src/domain/job/job';
  import type { ShownJob } from '../../src/protocol/panel';
  import { counted } from '../../src/domain/text';
  import Icon from '../controls/Icon.svelte';
  import { dollars, duration, facts, tokens, tokensInAndOut } from '../format';
  import { proofStatus } from './proof/status';
  import { SANDBOX_STATES, statusName } from './labels';

  let { repository, view }: { repository: string; view: ShownJob } = $props();

  const { job, usage, attempts } = $derived(view);
  const worked = $derived(
    attempts
      .filter(({ cursor }) => !isGate(cursor.stage))
      .reduce((sum, { startedAt, endedAt = startedAt }) => sum + endedAt - startedAt, 0),
  );

  function describe({ commit, head, uncommitted }: Base): string {
    const start = `Based on ${head.slice(0, 7)}`;
    const work = `your uncommitted work in ${counted(uncommitted.length, 'file')}`;
    if (commit !== head) return `${start} with ${work}`;
    return uncommitted.length > 0 ? `${start}, without ${work}` : start;
  }
</script>

<header class="stack tight">
  <p class="muted small">{facts(repository, job.branch)}</p>
  <h1 dir="auto" title={job.issue.title}>{job.issue.title}</h1>
  <ul class="row muted small">
    <li class="badge">{statusName(job)}</li>
    {#if job.work.proof && job.cursor.stage === 'delivery'}
      {const { text, mark } = $derived(proofStatus(view, job.work.proof))}
      <li><Icon {...mark} />{text}</li>
    {/if}
    <li title={job.base.uncommitted.slice(0, 20).join('\n')}>
      <Icon name="git-commit" />{describe(job.base)}
    </li>
    {#if job.work.sandbox}
      {const { text, meaning, mark } = $derived(SANDBOX_STATES[job.work.sandbox.state])}
      <li title={job.work.sandbox.reason ?? meaning}><Icon {...mark} />{text}</li>
    {/if}
    <li title={tokensInAndOut(usage)}>
      <Icon name="dashboard" />{facts(
        tokens(usage),
        usage.dollars > 0 && `${dollars(usage.dollars)} of ${dollars(job.caps.dollars)}`,
        `${duration(worked)} of ${duration(job.caps.minutes * 60_000)}`,
      )}
    </li>
  </ul>
</header>

<style>
  ul {
    gap: 4px 14px;
    margin-top: 2px;
  }

  li {
    display: flex;
    align-items: center;
    gap: 4px;
  }
</style>
