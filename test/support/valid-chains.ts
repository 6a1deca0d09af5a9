import fc from 'fast-check';

/** Any order of judges and coders after the first coder, each judge looping to any coder before it, or nowhere. */
export const validChains = fc
  .record({
    opening: fc.subarray(['planner', 'tester']),
    rest: fc.array(fc.tuple(fc.constantFrom('coder', 'verify', 'reviewer'), fc.nat()), { maxLength: 5 }),
    maxRounds: fc.integer({ min: 1, max: 10 }),
    maxCandidates: fc.integer({ min: 1, max: 3 }),
  })
  .map(({ opening, rest, ...limits }) => {
    const steps = [...opening, 'coder'].map((role) => ({ id: role, role }));
    for (const [role, pick] of rest) {
      const targets = [undefined, ...steps.filter((step) => step.role === 'coder' && role !== 'coder')];
      steps.push({ id: `s${steps.length}`, role, loopTo: targets[pick % targets.length]?.id });
    }
    return { name: 'x', steps, ...limits };
  });
