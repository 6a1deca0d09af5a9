import { z } from 'zod';
import { vscode } from './vscode';

const Saved = z.record(z.string(), z.unknown()).catch({});

/** What the user has typed and not yet sent. It outlives a reload of the window; `undefined` forgets it. */
export function unsent<Value>(key: () => string, schema: z.ZodType<Value>) {
  const saved = () => Saved.parse(vscode.getState());
  let value = $derived(schema.safeParse(saved()[key()]).data);
  // A form can be gone, and its key with it, by the time the host has taken what was sent.
  let lastKey = key();
  $effect.pre(() => {
    lastKey = key();
  });
  return {
    get value() {
      return value;
    },
    set value(next: Value | undefined) {
      vscode.setState({ ...saved(), [lastKey]: $state.snapshot(next) });
      value = next;
    },
  };
}
