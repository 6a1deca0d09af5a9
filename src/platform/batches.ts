import { setImmediate as letOthersRun } from 'node:timers/promises';

const TURN_MILLISECONDS = 25;

/** Maps a long list in short turns, so the editor stays responsive. `around` wraps each turn, as in a transaction. */
export async function mapInBatches<Item, Result>(
  items: readonly Item[],
  map: (item: Item, index: number) => Result,
  around = (turn: () => void) => turn(),
): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < items.length) {
    await letOthersRun();
    around(() => {
      const end = performance.now() + TURN_MILLISECONDS;
      do results.push(map(items[results.length] as Item, results.length));
      while (results.length < items.length && performance.now() < end);
    });
  }
  return results;
}
