import { z } from 'zod';
import { counted } from '../text';

/** A place in the change that the tests do not check. */
export const Gap = z.object({ path: z.string(), line: z.int().min(1), reason: z.string() });
export type Gap = z.infer<typeof Gap>;

/** How well the tests check a change. Code computes all of it. */
export const Strength = z.object({
  level: z.enum(['strong', 'weak']),
  /** Only lines that can be executed count. */
  lines: z.object({ changed: z.int(), run: z.int() }),
  /** Those that do not compile are in neither. */
  mutants: z.object({ tried: z.int(), caught: z.int() }),
  gaps: z.array(Gap),
});
export type Strength = z.infer<typeof Strength>;

/** The changed lines of one file. A line of which nothing is known is in neither list. */
export const FileCoverage = z.object({ path: z.string(), run: z.array(z.int()), notRun: z.array(z.int()) });
export type FileCoverage = z.infer<typeof FileCoverage>;

/** What a proof says of its strength. All are absent unless that was asked for. */
export const Measurement = z.object({
  /** Null where it could not be measured. */
  strength: Strength.nullable().optional(),
  /** Why it could not, or what was left out. */
  strengthNote: z.string().optional(),
  strengthMilliseconds: z.number().optional(),
  coverage: z.array(FileCoverage).optional(),
});
export type Measurement = z.infer<typeof Measurement>;

/** A test that was written to close a gap, and fails on the change. It is not part of the change. */
export const PossibleBug = z.object({
  name: z.string(),
  path: z.string().optional(),
  message: z.string(),
  /** Adds the test, with the others of its try. */
  patch: z.string(),
});
export type PossibleBug = z.infer<typeof PossibleBug>;

export const notMeasured = (why: string): Measurement => ({ strength: null, strengthNote: why });

export const describeGap = ({ path, line, reason }: Gap) => `${path}:${line}: ${reason}`;

/** Such as "Weak. The tests run 4 of 5 changed lines and catch 3 of 4 mutants." Nothing, unless it was asked for. */
export function describeStrength({ strength, strengthNote, coverage }: Measurement): string | undefined {
  if (strength === undefined) return undefined;
  if (strength === null) return `Not measured. ${strengthNote ?? ''}`.trim();
  const { level, lines, mutants } = strength;
  // Without coverage, a line may be known neither to run nor not to.
  const notRun = coverage?.reduce((sum, file) => sum + file.notRun.length, 0) ?? lines.changed - lines.run;
  const isKnown = lines.run + notRun >= lines.changed;
  const facts = [
    (isKnown ? lines.changed : lines.run) > 0 &&
      `run ${isKnown ? '' : 'at least '}${lines.run.toLocaleString('en')} of ${counted(lines.changed, 'changed line')}`,
    mutants.tried > 0 && `catch ${mutants.caught} of ${counted(mutants.tried, 'mutant')}`,
  ].filter(Boolean);
  return [
    level === 'strong' ? 'Strong.' : 'Weak.',
    facts.length > 0 && `The tests ${facts.join(' and ')}.`,
    strengthNote,
  ]
    .filter(Boolean)
    .join(' ');
}

/** How a verdict's reason starts if the change hard-codes its test's values. */
export const SPECIAL_CASE = 'The change special-cases';
