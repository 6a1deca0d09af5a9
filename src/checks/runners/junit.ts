import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import type { Reported } from './reader';

const Remark = z.union([
  z.string().transform((text) => ({ message: '', text })),
  z.object({ message: z.string().default(''), text: z.string().default('') }),
]);
const Case = z.object({
  name: z.string().default(''),
  classname: z.string().default(''),
  file: z.string().optional(),
  failure: z.array(Remark).default([]),
  error: z.array(Remark).default([]),
  skipped: z.unknown().optional(),
});
const Suites = z.object({ testsuite: z.array(z.object({ testcase: z.array(Case).default([]) })) });
const Report = z.union([Suites, z.object({ testsuites: Suites }).transform((all) => all.testsuites)]);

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
  /** The report has it as an error, not as a failure. */
  isError: boolean;
};

export function readJunit(xml: string | undefined): JunitCase[] | undefined {
  let parsed: unknown;
  try {
    parsed = parser.parse(xml ?? '');
  } catch {
    // The runner was ended while it wrote.
    return undefined;
  }
  return Report.safeParse(parsed).data?.testsuite.flatMap(({ testcase }) =>
    testcase.map(({ name, classname, file, failure, error, skipped }) => {
      const [fault] = [...failure, ...error];
      const status = fault ? 'failed' : skipped === undefined ? 'passed' : 'skipped';
      const message = fault && (fault.text || fault.message);
      return { name, classname, file, status, message, isError: failure.length === 0 && error.length > 0 };
    }),
  );
}
