import type { Crate } from '../runners/cargo-targets';

const CONDITION = /#(!?)\[cfg\(([^\]]*)\)\](\s*compile_error)?/g;
/** What a condition may name beside features and still be true on an ordinary machine. */
const ORDINARY = /^(all|any|feature|test|unix|windows|panic|debug_assertions|target_\w+)$/;
const NEEDS_NIGHTLY = /nightly|unstable|bench|simd/;

const featuresIn = (text: string) =>
  [...text.matchAll(/feature *= *"([^"]+)"/g)].map(([, name = '']) => name);

/** The features that a file's conditions ask for, and those that they ask to be off. */
function gatesOf(text: string) {
  return [...text.replace(/^\s*\/\/.*/gm, '').matchAll(CONDITION)].map(
    ([, inner, condition = '', refuses]) => {
      const negations = /not\((?:[^()]|\([^()]*\))*\)/g;
      const positive = condition.replace(negations, '');
      const isOrdinary = (positive.replace(/"[^"]*"/g, '').match(/\w+/g) ?? []).every((word) =>
        ORDINARY.test(word),
      );
      const off = featuresIn(condition.match(negations)?.join() ?? '');
      return {
        on: featuresIn(positive),
        off,
        isOrdinary,
        isWholeFile: Boolean(inner),
        refuses: Boolean(refuses),
      };
    },
  );
}

/**
 * The features without which tests would be left out. Where other tests run only without one, it is `contested`,
 * and the files that ask for it are run a second time.
 */
export function featuresOf(
  { features, targets, playground }: Crate,
  tests: Map<string, string>,
  library: string,
) {
  const implied = (names: string[]) => {
    const all = new Set(names);
    for (const name of all) for (const next of features[name] ?? []) all.add(next);
    return all;
  };
  const gates = [...tests].flatMap(([file, text]) => {
    // In a source file, only what follows the start of its tests is about them.
    const own = /(^|\/)tests\//.test(file)
      ? text
      : text.slice(Math.max(0, text.search(/#\[cfg\((all\()?test\b/)));
    return gatesOf(own).map((gate) => ({ ...gate, file }));
  });
  const refused = new Set([
    ...gatesOf(library).flatMap(({ on, refuses }) => (refuses ? on : [])),
    ...(library.match(/#!\[cfg_attr\([^\]]*\b(feature\(|no_std)/g) ?? []).flatMap((one) =>
      one.includes('not(') ? [] : featuresIn(one),
    ),
  ]);
  const usual = implied(['default']);
  const full = ['full', ...playground].filter((name) => name in features);
  const isUsable = (name: string) =>
    name in features &&
    !usual.has(name) &&
    ![...implied([name])].some((one) => !usual.has(one) && (refused.has(one) || NEEDS_NIGHTLY.test(one)));
  const asked = gates.filter((gate) => gate.isOrdinary && !gate.refuses);
  const given = implied(full);
  const wanted = [
    ...new Set([...targets.flatMap(({ needs }) => needs), ...asked.flatMap(({ on }) => on)]),
  ].filter((name) => isUsable(name) && !given.has(name));
  const off = new Set(gates.flatMap((gate) => (gate.refuses ? [] : gate.off)));
  const contested = wanted.filter((name) =>
    [...implied([name])].some((one) => off.has(one) && !usual.has(one) && !given.has(one)),
  );
  return {
    always: [...full, ...wanted.filter((name) => !contested.includes(name))].sort(),
    contested: contested.sort(),
    only: [
      ...new Set(
        asked.filter(({ on }) => on.some((name) => contested.includes(name))).map(({ file }) => file),
      ),
    ],
  };
}
