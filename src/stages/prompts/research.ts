import {
  describeCitation,
  SOURCE_NAMES,
  type Citation,
  type ResearchFinding,
  type Research,
} from '../../domain/research';
import type { Part } from '../../models/budget';
import type { ResearchQuestion } from '../../research/topic';
import { required, type StageContext } from '../stage';
import type { SourceFile, Sources } from './sources';
import { untrustedPart } from './untrusted';

const MAX_FILES = 4;
/** A plain word may name a function here and still be needed in a query. */
const SPELLED_LIKE_CODE = /.[A-Z_]/;

/** What a question to the researcher says of the files that it concerns, the likeliest first. */
export function aboutFiles(all: SourceFile[]): Pick<ResearchQuestion, 'files' | 'code' | 'ownNames'> {
  const files = all.slice(0, MAX_FILES);
  return {
    files: files.map(({ path }) => path),
    code: files.map(({ lines }) => lines.slice(0, 200).join('\n')).join('\n'),
    ownNames: files
      .flatMap(({ definitions }) => definitions.map(({ name }) => name))
      .filter((name) => SPELLED_LIKE_CODE.test(name)),
  };
}

/** Researches the job's issue around `files`. The result is undefined for as long as nothing has been asked. */
export async function researchIssue(
  { job, knowledge, signal, activity }: StageContext,
  sources: Sources,
  {
    files,
    earlier,
    ...more
  }: Pick<ResearchQuestion, 'files' | 'unsure' | 'remedy'> & { earlier: Research | undefined },
): Promise<Research | undefined> {
  const { work, hints, base } = job;
  const opened = await sources.openAll(files.slice(0, MAX_FILES));
  const diagnostics = hints.flatMap(({ text }) => (text ? `error: ${text}` : []));
  const question = {
    text: [required(work, 'intake').text, work.answer?.text ?? '', ...diagnostics].join('\n'),
    ...aboutFiles(opened),
    commit: base.commit,
    ...more,
  };
  const research = await knowledge.research.consult(question, signal, {
    earlier,
    onSearch: ({ source, query }) => activity(`Researching. ${SOURCE_NAMES[source]}: ${query}`),
  });
  return research.searches.length > 0 ? research : undefined;
}

/** The findings with these numbers. A number that a model made up gives none. */
export const citationsOf = (findings: ResearchFinding[], numbers: number[]): Citation[] =>
  findings.flatMap(({ source, title, url }, index) =>
    numbers.includes(index + 1) ? { number: index + 1, source, title, url } : [],
  );

/** The findings under their numbers. Those that are `cited` come first, and are the last to be left out. */
export function researchPart(findings: ResearchFinding[], share: number, cited: Citation[] = []): Part {
  const isCited = (number: number) => Number(cited.some((citation) => citation.number === number));
  const items = findings
    .map((finding, index) => ({ ...finding, number: index + 1 }))
    .sort((a, b) => isCited(b.number) - isCited(a.number))
    .map((finding) => `${describeCitation(finding)}\n${finding.text}`);
  return untrustedPart('research', 'the research', items, share);
}
