/** Options with their signals, and how the right answer is shared among them. */
export interface Choice {
  options: number[][];
  right: number[];
  importance: number;
}

export interface Restraint {
  /** How strongly each weight is drawn to where it starts. */
  pull: number;
  start: number[];
  /** Weights that may fall below zero, and weights that stay where they start. */
  signed: boolean[];
  fixed: boolean[];
}

/** Softmax regression with an L2 penalty, by Newton steps. The loss is convex, so every run ends alike. */
export function fitWeights(choices: Choice[], restraint: Restraint, from = restraint.start): number[] {
  const { pull, start, signed, fixed } = restraint;
  let weights = from.map((weight, j) => (fixed[j] ? start[j]! : weight));
  for (let round = 0; round < 50; round++) {
    const { gradient, curvature } = slopeAt(choices, weights);
    weights.forEach((weight, j) => {
      gradient[j]! += pull * (weight - start[j]!);
      curvature[j]![j]! += pull;
    });
    // The bounded minimum of the quadratic model, one weight at a time.
    const step = weights.map(() => 0);
    for (let sweep = 0; sweep < 200; sweep++) {
      weights.forEach((weight, j) => {
        if (fixed[j]) return;
        const moved = step[j]! - (gradient[j]! + dot(curvature[j]!, step)) / curvature[j]![j]!;
        step[j] = signed[j] ? moved : Math.max(moved, -weight);
      });
    }
    const longest = Math.max(...step.map(Math.abs));
    weights = weights.map((weight, j) => weight + step[j]! * Math.min(1, 0.5 / longest));
    if (longest < 0.02) break;
  }
  return weights;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let j = 0; j < a.length; j++) total += a[j]! * b[j]!;
  return total;
}

function slopeAt(choices: Choice[], weights: number[]) {
  const size = weights.length;
  const gradient = new Float64Array(size);
  const curvature = weights.map(() => new Float64Array(size));
  const addOuter = (vector: ArrayLike<number>, factor: number) => {
    for (let j = 0; j < size; j++) {
      const scaled = factor * vector[j]!;
      if (scaled !== 0) for (let k = 0; k < size; k++) curvature[j]![k]! += scaled * vector[k]!;
    }
  };
  for (const { options, right, importance } of choices) {
    const scores = options.map((option) => dot(option, weights));
    const most = Math.max(...scores);
    const odds = scores.map((score) => Math.exp(score - most));
    const total = odds.reduce((a, b) => a + b);
    const mean = new Float64Array(size);
    options.forEach((option, index) => {
      const chance = odds[index]! / total;
      for (let j = 0; j < size; j++) gradient[j]! += importance * (chance - right[index]!) * option[j]!;
      // Unlikely options barely bend the loss, and they are most of the work.
      if (chance < 0.002) return;
      for (let j = 0; j < size; j++) mean[j]! += chance * option[j]!;
      addOuter(option, importance * chance);
    });
    addOuter(mean, -importance);
  }
  return { gradient, curvature };
}
