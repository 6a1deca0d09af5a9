import path from 'node:path';

// More than this is cheaper to scan whole, and too long for a command line on Windows.
const MOST_PLACES = 50;
// A build or an install sends events for minutes, which must not keep a core scanning.
const BATCH_MILLISECONDS = { few: 20, many: 1000 };

/** A path, absolute or relative to `root`, as the index writes it. Undefined outside the repository. */
export function placeOf(root: string, given: string): string | undefined {
  const relative = path.relative(root, path.resolve(root, given));
  const names = relative.split(path.sep);
  return names[0] === '..' || path.isAbsolute(relative) ? undefined : names.join('/');
}

/** Gathers a watcher's events into the files and folders to scan again. Git then decides what is ignored. */
class Changes {
  private readonly places = new Set<string>();

  constructor(private readonly root: string) {}

  get isEmpty(): boolean {
    return this.places.size === 0;
  }

  get isEverything(): boolean {
    return this.places.has('');
  }

  add(paths: string[]): void {
    for (const given of paths) {
      if (this.isEverything) return;
      const place = placeOf(this.root, given);
      if (place === undefined) continue;
      // Git's own list of files decides whether an ignored file counts.
      if (/^\.git(\/(index|info\/exclude))?$/.test(place)) this.places.add('');
      else if (!/(^|\/)\.git\//.test(place)) this.places.add(place.replace(/(^|\/)\.git(ignore)?$/, ''));
      if (this.places.size > MOST_PLACES) this.places.add('');
    }
  }

  /** Undefined when anything may have changed. */
  take(): string[] | undefined {
    const places = this.isEverything ? undefined : [...this.places];
    this.places.clear();
    return places;
  }
}

/** Hands changes to `update` one batch at a time: what comes meanwhile makes the next. */
export class ChangeQueue {
  private readonly changes: Changes;
  private batch: NodeJS.Timeout | undefined;
  private following: Promise<unknown> | undefined;

  /** `update` reports its own failures. */
  constructor(
    root: string,
    private readonly update: (places: string[] | undefined) => Promise<unknown>,
  ) {
    this.changes = new Changes(root);
  }

  add(paths: string[]): void {
    this.changes.add(paths);
    if (this.changes.isEmpty || this.following) return;
    this.batch ??= setTimeout(
      () => this.follow(),
      BATCH_MILLISECONDS[this.changes.isEverything ? 'many' : 'few'],
    );
  }

  /** Waits until the changes heard of so far have been taken in. */
  async flush(): Promise<void> {
    await this.following;
    this.follow();
    await this.following;
  }

  /** Drops the changes that wait. */
  forget(): void {
    this.takeBatch();
  }

  private takeBatch(): string[] | undefined {
    clearTimeout(this.batch);
    this.batch = undefined;
    return this.changes.take();
  }

  private follow(): void {
    if (this.following || this.changes.isEmpty) return;
    this.following = this.update(this.takeBatch())
      .catch(() => undefined)
      .finally(() => {
        this.following = undefined;
        this.add([]);
      });
  }
}
