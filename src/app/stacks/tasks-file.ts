import { MAX_ISSUE_CHARACTERS } from '../../domain/issues/issue';
import { readText } from '../../platform/read-text';

export const readTasksFile = (source: AsyncIterable<Buffer>, name: string) =>
  readText(source, {
    name,
    maxBytes: MAX_ISSUE_CHARACTERS * 4,
    ifTooLarge: 'Shorten its logs, or split it.',
  });
