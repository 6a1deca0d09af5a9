import { untrack } from 'svelte';
import { z } from 'zod';
import { Chain, Step } from '../../src/domain/chain/chain';
import { checkChain } from '../../src/domain/chain/problems';
import { ask } from '../host.svelte';
import { unsent } from '../unsent.svelte';

/** A chain that may break the rules for now. */
const Unfinished = z.object({
  name: z.string(),
  maxRounds: z.number(),
  maxCandidates: z.number(),
  steps: z.array(
    Step.extend({ id: z.string(), prompt: z.string().optional(), timeoutMinutes: z.number().optional() }),
  ),
});

/** `base` is the saved chain that the edits were made to. */
const Draft = Unfinished.extend({ base: Chain.optional() });

/** A chain under edit. It is saved whenever it is valid; until then the edits stay in the panel, across a reload too. */
export function editedChain(key: string, saved: () => Chain) {
  const draft = unsent(() => key, Draft);
  const chain = $derived(draft.value ? Unfinished.parse(draft.value) : saved());
  const checked = $derived(checkChain(chain));
  let saving = $state(false);
  let isRefused = $state(false);

  async function save() {
    if (saving) return;
    saving = true;
    while (draft.value && checked.chain) {
      const [sent, valid] = [draft.value, checked.chain];
      const isSaved = await ask('saveChain', { base: sent.base ?? saved(), chain: valid });
      isRefused = isSaved === false;
      const latest = draft.value as typeof sent | undefined;
      if (!isSaved || !latest) break;
      draft.value = { ...latest, base: valid };
      if (latest === sent) break;
    }
    saving = false;
  }

  function setDraft(changes: Partial<Chain>, base: Chain) {
    draft.value = { ...chain, ...changes, base };
    void save();
  }

  $effect(() => void untrack(save));
  $effect(() => {
    const isStored = JSON.stringify(checked.chain) === JSON.stringify(saved());
    if (draft.value && isStored && !saving) draft.value = undefined;
  });

  return {
    get chain() {
      return chain;
    },
    get problems() {
      return checked.problems;
    },
    /** The chain was changed elsewhere, so these edits are not saved. */
    get hasConflict() {
      return isRefused && draft.value !== undefined;
    },
    change: (changes: Partial<Chain>) => setDraft(changes, draft.value?.base ?? saved()),
    overwrite: () => setDraft({}, saved()),
    discard() {
      draft.value = undefined;
      isRefused = false;
    },
  };
}
