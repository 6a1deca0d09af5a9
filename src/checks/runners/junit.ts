import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import type { Reported } from './reader';

const Remark = z.union([
  z.string().transform((text) => ({ message: '', type: '', text })),
  z.object({ message: z.string().default(''), type: z.string().default(''), text: z.string().default('') }),
]);
const Case = z.object({
  name: z.string().default(''),
  classname: z.string().default(''),
  file: z.string().optional(),
  time: z.coerce.number().catch(0),
  failure: z.array(Remark).default([]),
  error: z.array(Remark).default([]),
  skipped: z.unknown().optional(),
});
interface Group {
  name?: string | undefined;
  file?: string | undefined;
  testcase?: z.infer<typeof Case>[] | undefined;
  testsuite?: Group[] | undefined;
}
const Group: z.ZodType<Group> = z.lazy(() =>
  z.union([
    z.literal('').transform(() => ({})),
    z
      .object({ name: z.string(), file: z.string(), testcase: z.array(Case), testsuite: z.array(Group) })
      .partial(),
  ]),
);
const Report = z.union([
  z.object({ testsuite: z.array(Group) }),
  z.object({ testsuites: Group }).transform(({ testsuites }) => ({ ...testsuites, name: undefined })),
]);

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  textNodeName: 'text',
  parseTagValue: false,
  isArray: (name, _path, _isLeaf, isAttribute) =>
    !isAttribute && ['testsuite', 'testcase', 'failure', 'error'].includes(name),
});

export type JunitCase = Pick<Reported, 'status' | 'message'> & {
  name: string;
  classname: string;
  file?: string;
  seconds: number;
  /** The names of the suites around it, the outermost first. */
  groups: string[];
  /** The report has it as an error, not as a failure. */
  isError: boolean;
};

function casesIn(group: Group, outer: string[], outerFile?: string): JunitCase[] {
  const groups = group.name ? [...outer, group.name] : outer;
  const own = (group.testcase ?? []).map(
    ({ name, classname, file = group.file ?? outerFile, time, failure, error, skipped }): JunitCase => {
      const [problem] = [...failure, ...error];
      const status = problem ? 'failed' : skipped === undefined ? 'passed' : 'skipped';
      const message = problem && (problem.text || problem.message || problem.type);
      return {
        name,
        classname,
        file,
        seconds: time,
        groups,
        status,
        message,
        isError: failure.length === 0 && error.length > 0,
      };
    },
  );
  return [
    ...own,
    ...(group.testsuite ?? []).flatMap((inner) => casesIn(inner, groups, group.file ?? outerFile)),
  ];
}

export function readJunit(xml: string | undefined): JunitCase[] | undefined {
  let parsed: unknown;
  try {
    parsed = parser.parse(xml ?? '');
  } catch {
    // The runner was ended while it wrote.
    return undefined;
  }
  const report = Report.safeParse(parsed).data;
  return report && casesIn(report, []);
}
