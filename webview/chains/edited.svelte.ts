import { untrack } from 'svelte';
import { z } from 'zod';
import { Step, type Chain } from '../../src/domain/chain/chain';
import { checkChain } from '../../src/domain/chain/problems';
import { send } from '../host.svelte';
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

/** A chain under edit. It is saved whenever it is valid; until then the edits stay in the panel, across a reload too. */
export function editedChain(key: string, saved: () => Chain) {
  const draft = unsent(() => key, Unfinished);
  const chain = $derived(draft.value ?? saved());
  const checked = $derived(checkChain(chain));
  let saving = $state(false);

  async function save() {
    if (saving) return;
    saving = true;
    for (let sent: Chain | undefined; draft.value && draft.value !== sent && checked.chain;) {
      sent = draft.value;
      if (!(await send('saveChain', checked.chain))) break;
    }
    saving = false;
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
    change(changes: Partial<Chain>) {
      draft.value = { ...chain, ...changes };
      void save();
    },
    discard: () => (draft.value = undefined),
  };
}
