<script lang="ts">
  import { untrack } from 'svelte';
  import { PlannedFile } from '../../../src/domain/job/plan';
  import IconButton from '../../controls/IconButton.svelte';
  import Select from '../../controls/Select.svelte';
  import TextArea from '../../controls/TextArea.svelte';
  import TextField from '../../controls/TextField.svelte';
  import { blankFile, type TaskForm } from './form';

  let { task = $bindable() }: { task: TaskForm } = $props();

  const justAdded = untrack(() => task.title === '');
  let addedFile = $state<number>();
</script>

<TextField label="Title" focused={justAdded} bind:value={task.title} />
<TextArea label="What to do" bind:value={task.detail} />
{#each task.files as file, index (file)}
  <div class="row file" role="group" aria-label="File {index + 1}">
    <div class="field">
      <TextField
        label="Path"
        placeholder="src/file.ts"
        focused={addedFile === index}
        bind:value={file.path}
      />
    </div>
    <div class="field">
      <TextField label="Functions" placeholder="Names, with commas" bind:value={file.functions} />
    </div>
    <div class="row">
      <Select label="Action" options={PlannedFile.shape.action.options} bind:value={file.action} />
      <IconButton
        icon="close"
        label="Remove file {index + 1}"
        disabled={task.files.length === 1}
        onclick={() => task.files.splice(index, 1)}
      />
    </div>
  </div>
{/each}
<div>
  <button type="button" class="link" onclick={() => (addedFile = task.files.push(blankFile()) - 1)}>
    Add File
  </button>
</div>
<TextArea label="Done when" rows={1} bind:value={task.doneWhen} />

<style>
  .file {
    align-items: flex-end;
  }

  .field {
    flex: 1 1 110px;
    min-width: 0;
  }
</style>
