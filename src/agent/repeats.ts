import type { ToolUse } from '../domain/conversation';

/** Counts how often a model makes a call that can tell it nothing new. */
export class Repeats {
  private readonly changes = new Map<string, number>();
  private readonly looks = new Map<string, number>();

  /** How often the same call came before: for one that changes no file, since the last that did. */
  count({ name, input, result }: ToolUse): number {
    const seen = result?.diff ? this.changes : this.looks;
    if (result?.diff) this.looks.clear();
    const key = `${name} ${input}`;
    const before = seen.get(key) ?? 0;
    seen.set(key, before + 1);
    return before;
  }

  /** What has left the window may be looked at again. */
  reset(): void {
    for (const [key, count] of this.looks) this.looks.set(key, Math.max(0, count - 0.5));
  }
}
