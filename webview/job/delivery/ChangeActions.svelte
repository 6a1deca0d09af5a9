<script lang="ts">
  import { z } from 'zod';
  import { forgeTerms } from '../../../src/domain/forge';
  import type { ShownJob } from '../../../src/protocol/panel';
  import type { Action } from '../../controls/Menu.svelte';
  import { act, send } from '../../host.svelte';
  import { unsent } from '../../unsent.svelte';
  import JobActions from '../JobActions.svelte';
  import DeliveryForm from './DeliveryForm.svelte';
  import { nextStep, possibleSteps, STEP_GROUPS, type Step } from './next-step';
  import RequestChanges from './RequestChanges.svelte';
  import UnfinishedDelivery from './UnfinishedDelivery.svelte';

  let { view, onask }: { view: ShownJob; onask: () => void } = $props();

  const { job, actions } = $derived(view);
  const { pullRequest, progress, sent } = $derived(job.delivery ?? {});
  // The form is gone while a delivery runs. It comes back as it was after a failure, and closed after a success.
  const key = $derived(`${job.id} ${pullRequest ? sent?.commit : ''}`);
  const opened = unsent(() => `deliver ${key}`, z.enum(['apply', 'pull-request', 'changes']));
  const form = $derived(
    actions.includes(opened.value === 'changes' ? 'requestChanges' : 'deliver') ? opened.value : undefined,
  );
  let bar = $state<JobActions>();

  const rerun = () => act({ type: 'reprove' });
  const steps: Record<Step, Action> = $derived({
    acceptAll: { label: 'Accept All', run: () => send('decide', { hunkIds: 'all', decision: 'accepted' }) },
    rejectAll: { label: 'Reject All', run: () => send('decide', { hunkIds: 'all', decision: 'rejected' }) },
    reviewInEditor: { label: 'Review in Editor', run: () => send('showHunk', {}) },
    showDiff: { label: 'Show Diff of All Files', run: () => send('showAllFiles', {}) },
    rebaseAndRerun: {
      label: 'Rebase and Rerun Tests',
      run: async () => (await act({ type: 'rebase' })) && rerun(),
    },
    rerun: { label: 'Rerun Tests', run: rerun },
    requestChanges: { label: 'Request Changes…', run: () => (opened.value = 'changes') },
    addressReview: { label: 'Address Review…', run: () => send('chooseFeedback', {}) },
    ask: { label: 'Ask About the Change…', run: onask },
    commit: { label: 'Commit…', run: () => (opened.value = 'apply') },
    pullRequest: {
      label: `${pullRequest && progress?.state !== 'closed' ? 'Update' : 'Open'} ${forgeTerms(view.forge).PullRequest}…`,
      run: () => (opened.value = 'pull-request'),
    },
    savePatch: { label: 'Save Patch…', run: () => send('savePatch', {}) },
  });
  const possible = $derived(possibleSteps(view));
  // An open form has the primary button.
  const next = $derived(form ? undefined : nextStep(view));

  function close() {
    opened.value = undefined;
    bar?.focus();
  }
</script>

<JobActions
  {view}
  primary={next && steps[next]}
  more={STEP_GROUPS.map((group) => group.map((step) => step !== next && possible[step] && steps[step]))}
  bind:this={bar}
/>
{#if possible.commit && job.delivery}
  <UnfinishedDelivery delivery={job.delivery} onretry={form ? undefined : (kind) => (opened.value = kind)} />
{/if}
{#if form === 'changes'}
  <RequestChanges {job} onclose={close} />
{:else if form}
  {#key form}<DeliveryForm {view} {key} kind={form} onclose={close} />{/key}
{/if}
