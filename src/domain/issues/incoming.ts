import type { Issue } from './issue';

/** An issue as a file or a forge gives it. A field is absent where the source does not say. */
export interface IncomingIssue extends Partial<Omit<Issue, 'id'>> {
  title: string;
  /** Names it in any file: its address, or a tracker's key such as SHOP-12. */
  key?: string;
  /** A number from its file, which another file may give to another issue. */
  serial?: string;
}

export interface IssueFile {
  issues: IncomingIssue[];
  /** What was skipped or not understood. */
  warnings: string[];
}
