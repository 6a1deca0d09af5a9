<script lang="ts">
  import { z } from 'zod';
  import { proofIn, withProof, type DeliveryPreview } from '../../../src/domain/delivery';
  import { forgeTerms } from '../../../src/domain/forge';
  import type { ShownJob } from '../../../src/protocol/panel';
  import { problemOf, REMEDY_LABELS, type Problem } from '../../../src/domain/problem';
  import { counted } from '../../../src/domain/text';
  import Button from '../../controls/Button.svelte';
  import Checkbox from '../../controls/Checkbox.svelte';
  import Icon from '../../controls/Icon.svelte';
  import TextArea from '../../controls/TextArea.svelte';
  import TextField from '../../controls/TextField.svelte';
  import { facts } from '../../format';
  import { act, call, send } from '../../host.svelte';
  import { unsent } from '../../unsent.svelte';
  import HunkChoice from './HunkChoice.svelte';

  interface Props {
    view: ShownJob;
    /** Names what is typed while it is unsent. */
    key: string;
    kind: 'apply' | 'pull-request';
    onclose: () => void;
  }
  let { view, key, kind, onclose }: Props = $props();

  const Typed = z
    .object({
      title: z.string(),
      body: z.string(),
      proof: z.string(),
      branch: z.string(),
      mergeTitle: z.string(),
      merge: z.boolean(),
      draft: z.boolean(),
    })
    .partial();

  const { revision, delivery } = $derived(view.job);
  // In place of one that was closed, another is opened from a new branch.
  const nextBranch = $derived(
    kind === 'pull-request' && delivery?.progress?.state === 'closed'
      ? `${delivery.branch ?? view.job.branch}-2`
      : undefined,
  );
  const opens = $derived(kind === 'pull-request' && (!delivery?.pullRequest || nextBranch !== undefined));
  const canName = $derived(!delivery?.sent || nextBranch !== undefined);
  const previewedWay = $derived(kind === 'apply' ? 'squash' : kind);
  // What the user has not edited follows the preview.
  const typed = unsent(() => `${kind} ${key}`, Typed);
  const type = (fields: z.infer<typeof Typed>) => (typed.value = { ...typed.value, ...fields });
  let preview = $state.raw<DeliveryPreview>();
  let problem = $state.raw<Problem>();
  let checking = $state(true);
  let checks = $state(0);
  let checkedRevision = $state<number>();

  $effect(() => {
    void checks;
    const asked = revision;
    let isLatest = true;
    checking = true;
    call('previewDelivery', { way: previewedWay, branch: nextBranch })
      .then(
        (result) => isLatest && ([preview, problem, checkedRevision] = [result, undefined, asked]),
        (error) => isLatest && (problem = problemOf(error)),
      )
      .finally(() => isLatest && (checking = false));
    return () => (isLatest = false);
  });

  const title = $derived(typed.value?.title ?? preview?.title ?? '');
  const proof = $derived(proofIn(preview?.body ?? ''));
  // An edited description must not keep claiming the proof of other hunks.
  const body = $derived.by(() => {
    const { body: edited, proof: proofThen } = typed.value ?? {};
    if (edited === undefined) return preview?.body ?? '';
    return proofThen === proof ? edited : withProof(edited, proof);
  });
  const { merge = false, draft = false, branch, mergeTitle } = $derived(typed.value ?? {});
  const { PullRequest } = $derived(forgeTerms(view.forge));
  const obstacles = $derived(problem ? [problem.message] : (preview?.obstacles ?? []));
  const verb = $derived(kind === 'apply' ? 'Commit' : `${opens ? 'Open' : 'Update'} ${PullRequest}`);
  // The click that focuses the panel starts another check, and must not be lost to it.
  const isPossible = $derived(checkedRevision === revision && obstacles.length === 0 && title.trim() !== '');

  async function submit() {
    const way = kind === 'apply' ? (merge ? 'merge' : 'squash') : kind;
    if (!isPossible) return;
    const names = {
      branch: (canName && branch?.trim()) || nextBranch,
      mergeTitle: mergeTitle?.trim() || undefined,
    };
    if (!(await send('deliver', { way, title, body, draft, target: preview?.target, ...names }))) return;
    typed.value = undefined;
    onclose();
  }
</script>

<div class="stack form" role="group" aria-label={kind === 'apply' ? 'Commit' : PullRequest}>
  <p class="muted" role="status">
    {#if checking}
      Checking…
    {:else if preview && !problem}
      {facts(
        `${counted(preview.paths.length, 'file')} to ${preview.target}`,
        preview.written.length > 0 && `${preview.written.length} in your checkout already`,
      )}
    {/if}
  </p>
  {#each obstacles as obstacle (obstacle)}
    <p class="marked" role="alert">
      <Icon name="error" tone="bad" /><span class="grow prose">{obstacle}</span>
    </p>
  {/each}
  {#if preview}
    {#each preview.cautions as caution (caution)}
      <p class="marked"><Icon name="warning" tone="warning" /><span class="grow">{caution}</span></p>
    {/each}
    <HunkChoice {view} />
    <TextField
      label={opens ? 'Title' : 'Commit subject'}
      focused
      bind:value={() => title, (next) => type({ title: next })}
    />
    <TextArea
      label={opens ? 'Description' : 'Commit body'}
      bind:value={() => body, (next) => type({ body: next, proof })}
      onsubmit={submit}
    />
    {#if opens}
      {#if canName}
        <TextField
          label="Branch"
          bind:value={() => branch ?? nextBranch ?? preview?.branch ?? '', (next) => type({ branch: next })}
        />
      {/if}
      <Checkbox label="Open as a draft" checked={draft} onchange={(next) => type({ draft: next })} />
    {:else if kind === 'apply'}
      <Checkbox label="Add a merge commit" checked={merge} onchange={(next) => type({ merge: next })} />
      {#if merge}
        <TextField
          label="Merge commit subject"
          bind:value={() => mergeTitle ?? preview?.mergeTitle ?? '', (next) => type({ mergeTitle: next })}
        />
      {/if}
    {/if}
  {/if}
  <div class="row">
    <Button primary disabled={!isPossible} onclick={submit}>
      {preview?.doubt === 'failed' ? `${verb} Anyway` : verb}
    </Button>
    {#if preview?.stale && obstacles.length === 0}
      <Button onclick={() => act({ type: 'reprove', delivery: { way: previewedWay, branch: nextBranch } })}>
        Test This Commit
      </Button>
    {/if}
    {#if problem?.remedy}
      {const remedy = $derived(problem.remedy)}
      <Button onclick={() => send('applyRemedy', { remedy }).then(() => checks++)}>
        {REMEDY_LABELS[remedy.action]}
      </Button>
    {/if}
    {#if obstacles.length > 0}<Button onclick={() => checks++}>Check Again</Button>{/if}
    <Button onclick={onclose}>Cancel</Button>
  </div>
</div>

<style>
  .form {
    gap: 8px;
  }
</style>
