import { untrack } from 'svelte';

/**
 * A list of the host's that grows at its end, where only the items with the highest id can still change.
 * Whenever `version` changes it asks for those and for what is new, never for the rest.
 */
export function growingList<Item>(
  version: () => unknown,
  idOf: (item: Item) => number,
  itemsFrom: (id: number) => Promise<Item[]>,
) {
  let items = $state.raw<Item[]>();
  let error = $state.raw<unknown>();
  let asking = Promise.resolve();

  async function catchUp() {
    const known = items ?? [];
    const last = known.at(-1);
    const from = last === undefined ? 0 : idOf(last);
    const fresh = await itemsFrom(from);
    items = [...known.slice(0, known.findLastIndex((item) => idOf(item) < from) + 1), ...fresh];
    error = undefined;
  }

  // Each redraw of the job makes the props anew, and only a new value is worth asking for.
  const current = $derived(version());
  $effect(() => {
    void current;
    untrack(() => {
      asking = asking.then(catchUp).catch((cause: unknown) => void (error = cause));
    });
  });
  return {
    /** Absent until the host has answered. */
    get items() {
      return items;
    },
    get error() {
      return error;
    },
  };
}
