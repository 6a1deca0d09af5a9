import { problemOf, type Remedy } from '../../domain/problem';

const TOPICS = ['git', 'model', 'sandbox', 'repository', 'chain', 'index', 'tests', 'forge'] as const;

/** One line of a check of the setup. A `problem` stops jobs; a `warning` makes them worse. */
export interface Finding {
  topic: (typeof TOPICS)[number];
  status: 'ok' | 'warning' | 'problem';
  /** Unless all is well, it names the cause and the remedy. */
  message: string;
  remedy?: Remedy;
  /** Fixes it in a terminal; the editor has a button instead. */
  command?: string;
}

/** What `look` finds, or what stopped it. */
export async function finding(
  topic: Finding['topic'],
  look: () => Promise<Omit<Finding, 'topic'>>,
  statusOfError: Finding['status'] = 'problem',
): Promise<Finding> {
  try {
    return { topic, ...(await look()) };
  } catch (error) {
    const { message, remedy } = problemOf(error);
    return { topic, status: statusOfError, message, remedy };
  }
}

export const inTopicOrder = (findings: Finding[]) =>
  findings.toSorted((a, b) => TOPICS.indexOf(a.topic) - TOPICS.indexOf(b.topic));
