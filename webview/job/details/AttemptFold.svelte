<script lang="ts">
  import type { Attempt } from '../../../src/domain/job/attempt';
  import { isGate } from '../../../src/domain/job/cursor';
  import { counted } from '../../../src/domain/text';
  import Button from '../../controls/Button.svelte';
  import { dollars, duration, facts, tokens, tokensInAndOut } from '../../format';
  import { act, send } from '../../host.svelte';
  import Fold from '../../parts/Fold.svelte';
  import Notices from '../../parts/Notices.svelte';
  import OpenNotes from '../OpenNotes.svelte';
  import ToolCalls from '../tools/ToolCalls.svelte';
  import { cursorName } from '../labels';
  import Calls from './Calls.svelte';
  import { resultOf } from './results';

  interface Props {
    attempt: Attempt;
    /** Its step's name in the chain. */
    stepName?: string;
    running: boolean;
    canRetry: boolean;
  }
  let { attempt, stepName, running, canRetry }: Props = $props();

  const { id: attemptId, cursor, model, usage, outcome, notices, startedAt, endedAt } = $derived(attempt);
  const atGate = $derived(isGate(cursor.stage));
  const result = $derived(resultOf(attempt, running));
  const time = $derived(!atGate && endedAt !== undefined && duration(endedAt - startedAt));
  const gist = $derived(
    facts(
      stepName !== cursor.stage && stepName,
      outcome?.kind !== 'passed' && result.text,
      atGate &&
        (outcome?.kind === 'passed' && outcome.by ? `approved by its ${outcome.by}` : 'your decision'),
      notices.length > 0 && counted(notices.length, 'notice'),
      model && usage.inputTokens > 0 && tokens(usage),
      usage.dollars > 0 && dollars(usage.dollars),
      time,
    ),
  );
</script>

<Fold title={cursorName(cursor)} {gist} mark={result.mark}>
  <p class="muted">
    {facts(
      result.text,
      model,
      model && tokensInAndOut(usage),
      usage.dollars > 0 && dollars(usage.dollars),
      time,
    )}
  </p>
  {#if outcome?.kind === 'failed'}
    <p class="prose">{outcome.problem.message}</p>
  {:else if outcome?.kind === 'inconclusive'}
    <p class="prose">{outcome.reason}</p>
  {:else if outcome?.kind === 'changes-requested'}
    <OpenNotes notes={outcome.notes} />
  {/if}
  {#if attempt.move}<p>{attempt.move}</p>{/if}
  <Notices {notices} />
  <ToolCalls attemptIds={[attemptId]} {running} />
  {#if model}
    <Fold title="Prompts and replies"><Calls {attemptId} tokensSoFar={usage.outputTokens} /></Fold>
  {/if}
  {#if canRetry && !atGate && cursor.stage !== 'recheck'}
    <div class="row">
      <Button onclick={() => act({ type: 'retry', attemptId })}>Retry</Button>
      {#if cursor.stage !== 'verify'}<Button onclick={() => send('switchModel', { attemptId })}>
          Retry with Another Model…
        </Button>{/if}
    </div>
    <p class="muted small">A retry also repeats the steps after this one.</p>
  {/if}
</Fold>
