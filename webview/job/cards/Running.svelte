<script lang="ts">
  import type { Stage } from '../../../src/domain/job/cursor';
  import type { ShownJob } from '../../../src/protocol/panel';
  import { attemptsOfLastStep } from '../../../src/protocol/tool-row';
  import Button from '../../controls/Button.svelte';
  import { capitalised, duration, facts } from '../../format';
  import { act, received } from '../../host.svelte';
  import MessageForm from '../../parts/MessageForm.svelte';
  import TextBlock from '../../parts/TextBlock.svelte';
  import Instructions from '../steer/Instructions.svelte';
  import ToolCalls from '../tools/ToolCalls.svelte';
  import Card from './Card.svelte';

  let { view }: { view: ShownJob } = $props();

  const TITLES: Partial<Record<Stage, string>> = {
    intake: 'Reading the issue',
    locate: 'Locating the code',
    plan: 'Planning',
    reproduce: 'Reproducing the issue',
    code: 'Writing the change',
    verify: 'Running the tests',
    strengthen: 'Adding tests',
    recheck: 'Rerunning the tests',
    review: 'Reviewing',
    delivery: 'Delivering',
  };
  /** A shorter wait is over before an estimate helps. */
  const WORTH_AN_ESTIMATE = 10_000;
  /** The text is laid out again ten times a second. The attempt keeps all of it. */
  const SHOWN_CHARACTERS = 20_000;

  const { job, attempts, actions } = $derived(view);
  const { stage, task, round, lastRound, candidate, lastCandidate } = $derived(job.cursor);
  const inChain = $derived(stage !== 'recheck' && stage !== 'delivery');
  const queued = $derived(job.status === 'queued');
  const title = $derived(queued ? 'Waiting in the queue' : (TITLES[stage] ?? 'Working'));
  const attempt = $derived(queued || attempts.at(-1)?.endedAt ? undefined : attempts.at(-1));
  const activity = $derived(received.activity?.attemptId === attempt?.id ? received.activity : undefined);
  const doing = $derived(activity && capitalised(activity.label.replace(`${title}: `, '')));
  const attemptIds = $derived(attempt ? attemptsOfLastStep(attempts).map(({ id }) => id) : []);
  const tasks = $derived(stage === 'code' && round === 1 ? (job.work.plan?.tasks ?? []) : []);

  let now = $state(Date.now());
  $effect(() => {
    const timer = setInterval(() => (now = Date.now()), 1000);
    return () => clearInterval(timer);
  });

  const estimate = $derived.by(() => {
    if (!activity?.estimateMilliseconds || activity.estimateMilliseconds < WORTH_AN_ESTIMATE) return;
    const left = activity.since + activity.estimateMilliseconds - now;
    return left > 0 ? `about ${duration(Math.ceil(left / 5000) * 5000)} left` : 'longer than estimated';
  });
</script>

<Card {title} mark={{ name: queued ? 'watch' : 'loading', tone: 'accent' }}>
  <div class="marked">
    <div class="grow">
      {#if tasks[task]}<p>Task {task + 1} of {tasks.length}: {tasks[task].title}</p>{/if}
      <p class="muted">
        {queued
          ? 'It starts when the jobs ahead of it finish or need your input.'
          : facts(
              inChain && candidate > 1 && `Candidate ${candidate} of ${lastCandidate}`,
              inChain && (round > 1 || candidate > 1) && `Round ${round} of ${lastRound}`,
              doing !== title && doing,
              attempt?.model,
              attempt && duration(now - attempt.startedAt),
              estimate,
            )}
      </p>
    </div>
    {#if actions.includes('cancel')}<Button onclick={() => act({ type: 'cancel' })}>Cancel</Button>{/if}
  </div>
  {#if stage === 'recheck'}<p class="muted">
      Your decisions are kept, and the hunks come back when the tests finish.
    </p>{/if}
  <ToolCalls {attemptIds} running follow />
  {#if activity?.text}<TextBlock
      label="Model output"
      text={activity.text.slice(-SHOWN_CHARACTERS)}
      follow
    />{/if}
  <Instructions instructions={view.instructions} />
  {#if actions.includes('instruct') && inChain}
    <MessageForm
      id="instruction {job.id}"
      label="Instruction"
      placeholder="Tell the model something. It reads this before its next reply."
      button="Send"
      onsend={(instruction) => act({ type: 'instruct', instruction })}
    />
  {/if}
</Card>
