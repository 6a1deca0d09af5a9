import { problemOf, type Remedy } from '../../domain/problem';

/** One line of a check of the set-up. A `problem` stops jobs; a `warning` makes them worse. */
export interface Finding {
  topic: 'git' | 'repository' | 'model' | 'sandbox' | 'chain' | 'index' | 'tests' | 'forge';
  status: 'ok' | 'warning' | 'problem';
  /** Unless all is well, it names the cause and the remedy. */
  message: string;
  remedy?: Remedy;
  /** Mends it in a terminal; the editor has a button instead. */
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
