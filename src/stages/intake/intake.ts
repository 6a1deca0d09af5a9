import { z } from 'zod';
import { askForJson } from '../../agent/json-answer';
import type { LoopContext } from '../../agent/loop';
import { CANNOT_READ_IMAGES } from '../../domain/image';
import { textOf } from '../../domain/issues/issue';
import { leftOutNotices } from '../../domain/left-out';
import { PASSED } from '../../domain/job/outcome';
import { badInput } from '../../domain/problem';
import { IssueType } from '../../domain/job/understanding';
import { textPart } from '../../models/budget';
import { promptFrom } from '../prompts/prompt';
import type { StageContext, StageResult } from '../stage';
import { cleanReport, maskCode } from './clean';
import { detectLanguage, ENGLISH } from './language';
import template from './summarise.md';
import { translate } from './translate';

const Summary = z.object({
  language: z.string(),
  summary: z.string().min(1),
  type: IssueType,
  keywords: z.array(z.string()),
  areas: z.array(z.string()),
});
export type Summary = z.infer<typeof Summary>;

export async function summarise(
  context: LoopContext & Partial<Pick<StageContext, 'images'>>,
  report: string,
): Promise<Summary> {
  const prompt = promptFrom({}, template, { issue: textPart('the issue', report, 1) });
  const task = {
    label: 'Reading the issue',
    prompt,
    tools: [],
    effort: 'none' as const,
    images: context.images,
  };
  const { keywords, areas, ...rest } = await askForJson(context, task, Summary);
  return { ...rest, keywords: keywords.slice(0, 10), areas: areas.slice(0, 3) };
}

/** What is known of a report before it is in English, and its summary once it is. */
type Reading = { language?: string; summaryOf(english: string): Omit<Summary, 'language'> };

export async function intakeWith(
  context: StageContext,
  read: (report: string) => Reading | Promise<Reading>,
): Promise<StageResult<'intake'>> {
  const { text: report, notices } = cleanReport(textOf(context.job.issue));
  if (!report) throw badInput('The issue has no visible text. Describe what is wrong, then start again.');
  const reading = await read(report);
  if (context.images.length > 0 && !context.model.profile.images) context.notice(CANNOT_READ_IMAGES);
  const language = reading.language?.trim() || detectLanguage(maskCode(report).text);
  const isEnglish = /^en(glish)?\b/i.test(language);
  const text = isEnglish ? report : await translate(context, report, language);
  const result = {
    ...reading.summaryOf(text),
    language: isEnglish ? ENGLISH : language,
    text,
    notices: [...notices, ...(context.job.imageNotices ?? []), ...leftOutNotices(context.job.base.leftOut)],
  };
  return { outcome: PASSED, work: { intake: result } };
}

export const intake = (context: StageContext) =>
  intakeWith(context, async (report) => {
    const summary = await summarise(context, report);
    return { language: summary.language, summaryOf: () => summary };
  });
