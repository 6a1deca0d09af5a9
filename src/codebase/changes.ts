import path from 'node:path';

// More than this is cheaper to scan whole, and too long for a command line on Windows.
const MOST_PLACES = 50;

/** A path, absolute or relative to `root`, as the index writes it. Undefined outside the repository. */
export function placeOf(root: string, given: string): string | undefined {
  const relative = path.relative(root, path.resolve(root, given));
  const names = relative.split(path.sep);
  return names[0] === '..' || path.isAbsolute(relative) ? undefined : names.join('/');
}

/** Gathers a watcher's events into the files and folders to scan again. Git then decides what is ignored. */
export class Changes {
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
