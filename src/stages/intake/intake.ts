import { z } from 'zod';
import { textOf } from '../../domain/issue';
import { leftOutNotices } from '../../domain/left-out';
import { PASSED } from '../../domain/outcome';
import { badInput } from '../../domain/problem';
import { IssueType } from '../../domain/understanding';
import { textPart } from '../../models/budget';
import { Conversation } from '../shared/conversation';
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
type Summary = z.infer<typeof Summary>;

export async function summarise(
  context: Pick<StageContext, 'model' | 'notice'>,
  report: string,
): Promise<Summary> {
  const conversation = new Conversation(context, template, { issue: textPart('the issue', report, 1) });
  const { keywords, areas, ...rest } = await conversation.askFor('Reading the issue', Summary);
  return { ...rest, keywords: keywords.slice(0, 10), areas: areas.slice(0, 3) };
}

/** A small model's summary says less than the title, and costs a slow call. */
function summariseByRule(english: string): Omit<Summary, 'language'> {
  const title = english.split('\n', 1)[0] ?? '';
  const names = english.slice(0, 5000).match(/\b[A-Za-z]\w+(?=\()|\b[a-z]+[A-Z_]\w+|(?<=`)\w+(?=`)/g) ?? [];
  return {
    summary: title.slice(0, 200),
    type: /^(add|allow|support|implement|feat)/i.test(title) ? 'feature' : 'bug',
    keywords: [...new Set(names)].slice(0, 10),
    areas: [],
  };
}

export async function intake(context: StageContext): Promise<StageResult<'intake'>> {
  const { text: report, notices } = cleanReport(textOf(context.job.issue));
  if (!report) throw badInput('The issue has no visible text. Describe what is wrong, then start again.');
  const summary = context.model.profile.small ? undefined : await summarise(context, report);
  const language = summary?.language.trim() || detectLanguage(maskCode(report).text);
  const isEnglish = /^en(glish)?\b/i.test(language);
  const text = isEnglish ? report : await translate(context, report, language);
  const result = {
    ...(summary ?? summariseByRule(text)),
    language: isEnglish ? ENGLISH : language,
    text,
    notices: [...notices, ...leftOutNotices(context.job.base.leftOut)],
  };
  return { outcome: PASSED, work: { intake: result } };
}
