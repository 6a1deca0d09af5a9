/** A number for each file or chunk, by id. Loops over all ids are plain ones: `forEach` is several times slower. */
export class Scores {
  readonly values: Float64Array;

  constructor(size: number) {
    this.values = new Float64Array(size);
  }

  get(id: number): number {
    return this.values[id] ?? 0;
  }

  add(id: number, amount: number): void {
    this.values[id] = this.get(id) + amount;
  }

  /** Keeps the higher of the two, and tells whether that is the new one. */
  raise(id: number, value: number): boolean {
    if (value <= this.get(id)) return false;
    this.values[id] = value;
    return true;
  }

  map(change: (value: number) => number): this {
    for (let id = 0; id < this.values.length; id++) this.values[id] = change(this.get(id));
    return this;
  }

  addAll(other: Scores, weight = 1): void {
    for (let id = 0; id < other.values.length; id++) this.add(id, weight * other.get(id));
  }

  /** The ids of the highest positive scores, best first. */
  best(count: number, among: (id: number) => boolean = () => true): number[] {
    const ids: number[] = [];
    let floor = 0;
    const trim = () => ids.sort((a, b) => this.get(b) - this.get(a) || a - b).splice(count);
    for (let id = 0; id < this.values.length; id++) {
      if (this.get(id) <= floor || !among(id)) continue;
      if (ids.push(id) < 4 * count) continue;
      trim();
      floor = this.get(ids.at(-1) ?? id);
    }
    trim();
    return ids;
  }

  /**
   * Scales so that the best of the `usual` ids has 1, whatever the size of the issue or the repository.
   * The others may reach 2, which is how a document or a test can win.
   */
  scale(usual: (id: number) => boolean = () => true): this {
    let unit = 0;
    for (let id = 0; id < this.values.length; id++) {
      const value = this.get(id);
      if (value > unit) unit = Math.max(unit, usual(id) ? value : value / 2);
    }
    if (unit > 0) for (let id = 0; id < this.values.length; id++) this.values[id] = this.get(id) / unit;
    return this;
  }
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Scores as chances that add up to 1. */
export function softmax(scores: number[]): number[] {
  const most = scores.reduce((highest, score) => Math.max(highest, score), -Infinity);
  const shares = scores.map((score) => Math.exp(score - most));
  const total = sum(shares);
  return shares.map((share) => share / total);
}

export type Signals<Name extends string> = Record<Name, number>;

export const weigh = <Name extends string>(signals: Signals<Name>, weights: Signals<Name>) =>
  sum((Object.keys(weights) as Name[]).map((name) => signals[name] * weights[name]));
