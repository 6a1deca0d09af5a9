<script lang="ts">
  import type { ScreenOf } from '../../src/protocol/panel';
  import type { StackEdit } from '../../src/domain/stack/edit';
  import Checkbox from '../controls/Checkbox.svelte';
  import Select from '../controls/Select.svelte';
  import TextField from '../controls/TextField.svelte';
  import { capitalised, facts } from '../format';
  import { send } from '../host.svelte';
  import Fold from '../parts/Fold.svelte';
  import { typed } from './typed.svelte';

  let { screen }: { screen: ScreenOf<'stack'> } = $props();

  const { view, chain, chains } = $derived(screen);
  const configure = (changes: Omit<Extract<StackEdit, { type: 'configure' }>, 'type'>) =>
    send('editStack', { type: 'configure', ...changes });
  const name = typed(
    () => view.name,
    (text) => configure({ name: text }),
  );
</script>

<Fold
  title="Options"
  gist={facts(
    `${capitalised(chain)} chain`,
    view.approvesPlans ? 'Plans approved for you' : 'You approve each plan',
  )}
>
  <TextField
    label="Name"
    placeholder={view.base ? '' : 'The branches are named after it'}
    bind:value={name.value}
  />
  <div class="row">
    <span aria-hidden="true">Chain</span>
    <Select
      label="Chain"
      options={chains}
      bind:value={() => chain, (next) => next !== chain && configure({ chain: next })}
    />
  </div>
  <Checkbox
    label="Approve plans for me, unless they run a command"
    checked={view.approvesPlans}
    onchange={(approvesPlans) => configure({ approvesPlans })}
  />
</Fold>
