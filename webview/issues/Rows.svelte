<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import type { Priority } from '../../src/domain/issues/issue';
  import type { IssueOrder, IssueQuery } from '../../src/domain/issues/list';
  import type { JobStatus } from '../../src/domain/job/job';
  import type { ScreenOf } from '../../src/protocol/panel';
  import Icon, { type Mark } from '../controls/Icon.svelte';
  import { capitalised, day, facts } from '../format';
  import { send } from '../host.svelte';

  interface Props {
    screen: ScreenOf<'issues'>;
    selected: SvelteSet<string>;
    ask: (changes: Partial<IssueQuery>) => unknown;
  }
  let { screen, selected, ask }: Props = $props();

  const COLUMNS: [IssueOrder, string][] = [
    ['title', 'Title'],
    ['priority', 'Priority'],
    ['job', 'Job'],
    ['created', 'Created'],
  ];
  const PRIORITIES: Record<Priority, Mark> = {
    urgent: { name: 'flame', tone: 'bad' },
    high: { name: 'arrow-up', tone: 'warning' },
    normal: { name: 'dash', tone: 'muted' },
    low: { name: 'arrow-down', tone: 'muted' },
  };
  const JOBS: Record<JobStatus, Mark> = {
    queued: { name: 'watch' },
    running: { name: 'loading' },
    waiting: { name: 'bell-dot', tone: 'accent' },
    ready: { name: 'diff', tone: 'accent' },
    done: { name: 'pass', tone: 'good' },
    failed: { name: 'error', tone: 'bad' },
    cancelled: { name: 'circle-slash' },
    interrupted: { name: 'debug-pause', tone: 'warning' },
  };

  const { rows, query } = $derived(screen);
  const ticked = $derived(rows.filter(({ id }) => selected.has(id)).length);
  let anchor: string | undefined;

  function select(some: typeof rows, isOn: boolean) {
    for (const { id } of some) selected[isOn ? 'add' : 'delete'](id);
  }

  /** With Shift, every row from the last one clicked. */
  function tick(index: number, { shiftKey }: MouseEvent) {
    const last = shiftKey ? rows.findIndex(({ id }) => id === anchor) : -1;
    const from = last < 0 ? index : last;
    anchor = rows[index]?.id;
    select(rows.slice(Math.min(from, index), Math.max(from, index) + 1), !selected.has(anchor ?? ''));
  }

  /** The arrow keys move between the rows' boxes. */
  function step({ key, currentTarget }: KeyboardEvent & { currentTarget: HTMLElement }) {
    const row = currentTarget.closest('tr');
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[key];
    next?.querySelector('input')?.focus();
    return Boolean(next);
  }

  // The newest comes first, which for a date is descending.
  const directionOf = (order: IssueOrder) =>
    query.reversed === (order === 'created') ? 'ascending' : 'descending';
</script>

<table aria-label="Issues">
  <thead>
    <tr>
      <td class="box">
        <input
          type="checkbox"
          aria-label="Select all on this page"
          checked={ticked === rows.length}
          indeterminate={ticked > 0 && ticked < rows.length}
          onclick={() => select(rows, ticked < rows.length)}
        />
      </td>
      {#each COLUMNS as [order, heading] (order)}
        {const direction = $derived(query.order === order ? directionOf(order) : undefined)}
        <th scope="col" class={order} aria-sort={direction}>
          <button
            type="button"
            class="marked"
            onclick={() => ask({ order, reversed: query.order === order && !query.reversed })}
          >
            {heading}
            {#if direction}<Icon name={direction === 'ascending' ? 'chevron-up' : 'chevron-down'} />{/if}
          </button>
        </th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each rows as { id, title, number, labels, status, priority, job, createdAt }, index (id)}
      <tr class={{ selected: selected.has(id) }}>
        <td class="box">
          <input
            type="checkbox"
            aria-label="Select {title}"
            checked={selected.has(id)}
            onclick={(event) => tick(index, event)}
            onkeydown={(event) => step(event) && event.preventDefault()}
          />
        </td>
        <td>
          <button type="button" class="name" dir="auto" onclick={() => send('showIssue', { id })}>
            {title}
          </button>
          <span class="muted small">
            {facts(number !== undefined && `#${number}`, status === 'closed' && 'Closed', ...labels)}
          </span>
        </td>
        <td>
          <span class="marked">
            <Icon {...PRIORITIES[priority]} /><span class="words">{capitalised(priority)}</span>
          </span>
        </td>
        <td>
          {#if job}<span class="marked">
              <Icon {...JOBS[job.status]} /><span class="words">{job.words}</span>
            </span>{/if}
        </td>
        <td class="created muted">{day(createdAt)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
  }

  th,
  td {
    position: relative;
    padding: 5px 6px;
    border-bottom: 1px solid var(--line);
    text-align: start;
    vertical-align: top;
  }

  th {
    font-weight: 600;
    white-space: nowrap;
  }

  tbody tr:hover,
  .selected {
    background: var(--vscode-list-hoverBackground);
  }

  input {
    margin: 3px 0 0;
    accent-color: var(--vscode-button-background);
    scroll-margin-top: 80px;
    vertical-align: top;
  }

  :global(:is(.vscode-dark, .vscode-high-contrast:not(.vscode-high-contrast-light))) input {
    color-scheme: dark;
  }

  .name {
    margin-inline-end: 6px;
  }

  .name:hover {
    text-decoration: underline;
  }

  .box {
    width: 26px;
  }

  .priority {
    width: 90px;
  }

  .job {
    width: 160px;
  }

  .created {
    width: 104px;
  }

  @media (max-width: 640px) {
    .created {
      display: none;
    }

    .priority {
      width: 78px;
    }

    .job {
      width: 56px;
    }

    .words {
      position: absolute;
      width: 1px;
      height: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }
  }
</style>
