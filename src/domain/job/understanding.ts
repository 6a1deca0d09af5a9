import { z } from 'zod';
import { Place } from '../place';

export const IssueType = z.enum(['bug', 'feature', 'refactor', 'docs', 'other']);
export type IssueType = z.infer<typeof IssueType>;

export const Intake = z.object({
  /** The report's language, by its English name. */
  language: z.string(),
  /** The report without noise or hidden text, in English. The job keeps the original. */
  text: z.string(),
  summary: z.string(),
  type: IssueType,
  keywords: z.array(z.string()),
  areas: z.array(z.string()),
  /** What the user should know was dropped or not read. */
  notices: z.array(z.string()),
});
export type Intake = z.infer<typeof Intake>;

export const LocatedFile = z.object({ path: z.string(), score: z.number(), reasons: z.array(z.string()) });
export type LocatedFile = z.infer<typeof LocatedFile>;

export const Question = z.object({ text: z.string(), suggestions: z.array(z.string()) });
export type Question = z.infer<typeof Question>;

/** At this confidence or under, the user is asked. */
export const UNSURE = 70;

export const Understanding = z.object({
  problem: z.string(),
  /** Every file that the search offered, best first. */
  candidates: z.array(LocatedFile),
  /** The candidates that need to change. */
  files: z.array(z.string()),
  context: z.array(Place),
  confidence: z.int().min(0).max(100),
  reasons: z.array(z.string()),
  question: Question.optional(),
});
export type Understanding = z.infer<typeof Understanding>;

/** Only such a change has anything to reproduce. */
export const altersBehaviour = ({ type }: z.infer<typeof Intake>) => type !== 'docs' && type !== 'refactor';
