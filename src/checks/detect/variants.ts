import type { Suite } from '../../domain/proof/checks';

const optionsOf = ({ runner, words, before }: Suite) =>
  JSON.stringify([runner, before, words.filter((word) => !/^--(no-)?coverage/.test(word))]);

const labelOf = ({ variables }: Suite) =>
  Object.entries(variables)
    .map(([name, value]) => `${name}=${value}`)
    .join(' ');

/** Makes one suite of the runs of a runner that differ only in their variables, so that a file is given to those that are for it. */
export function withVariants(suites: Suite[]): Suite[] {
  const isWhole = (suite: Suite) =>
    suite.kind === 'test' && suite.runner !== 'other' && suite.targets.length === 0;
  const mainOf = (suite: Suite) => {
    const alike = suites.filter(
      (other) =>
        suite.runner !== 'other' &&
        optionsOf(other) === optionsOf(suite) &&
        (isWhole(other) || other.targets.join() === suite.targets.join()),
    );
    const widest = alike.some(isWhole) ? alike.filter(isWhole) : alike;
    return widest.find((other) => !labelOf(other)) ?? widest[0] ?? suite;
  };
  const mains = new Map(suites.map((suite) => [suite, mainOf(suite)]));
  return suites
    .filter((suite) => mains.get(suite) === suite)
    .map((main) => {
      // With the same variables, a run of some of the files adds nothing.
      const variants = suites
        .filter((suite) => mains.get(suite) === main && labelOf(suite) !== labelOf(main))
        .map((suite) => {
          const { command, words, targets, variables } = suite;
          return { label: labelOf(suite) || 'no variables', command, words, targets, variables };
        });
      return variants.length > 0 ? { ...main, variants } : main;
    });
}
