import type { SearchResult } from '../../domain/codebase';
import { textOf } from '../../domain/issues/issue';
import { PASSED, type Outcome } from '../../domain/job/outcome';
import { badInput } from '../../domain/problem';
import type { ResearchFinding, Research } from '../../domain/research';
import { UNSURE, type Understanding } from '../../domain/job/understanding';
import { cleanReport } from '../intake/clean';
import { ENGLISH } from '../intake/language';
import { researchIssue } from '../prompts/research';
import { Sources } from '../prompts/sources';
import { required, type StageContext, type StageResult } from '../stage';
import { confidenceOf } from './confidence';
import { diagnoseByModel, type Diagnosis } from './diagnose';

const FILES_TO_OFFER = 10;

export interface Locator {
  /** More to search for than the issue's own words. */
  extra: string[];
  diagnose(
    context: StageContext,
    sources: Sources,
    found: SearchResult,
    findings: ResearchFinding[],
  ): Promise<Diagnosis>;
}

async function search(
  { job, codebase, model, signal, activity }: StageContext,
  { extra }: Locator,
): Promise<SearchResult> {
  const { work, hints } = job;
  const intake = required(work, 'intake');
  activity('Updating the index');
  await codebase.update({ signal });
  activity('Searching the index');
  // Messages and comments in the code may be in the report's own language.
  const original = intake.language === ENGLISH ? [] : [cleanReport(textOf(job.issue)).text];
  return codebase.search({
    // The answer was given to decide the search, so it counts as the title does.
    text: work.answer?.text ? `${work.answer.text.replace(/\s+/g, ' ')} ${intake.text}` : intake.text,
    extra: [...extra, ...original],
    hints,
    pinned: work.pinned,
    dropped: work.dropped,
    top: FILES_TO_OFFER,
    contextLines: model.profile.contextLines,
    commit: job.base.commit,
  });
}

async function judge(
  context: StageContext,
  locator: Locator,
  sources: Sources,
  found: SearchResult,
  research: Research | undefined,
): Promise<Understanding> {
  const { job } = context;
  const { modelConfidence, hasRead, ...diagnosis } = await locator.diagnose(
    context,
    sources,
    found,
    research?.findings ?? [],
  );
  const certainty =
    job.work.pinned.length > 0
      ? { confidence: 100, reasons: ['You chose the files.'] }
      : confidenceOf(
          found,
          { files: diagnosis.files, modelConfidence, hasRead },
          Boolean(job.work.answer?.text),
        );
  return { ...diagnosis, ...certainty, candidates: found.files };
}

async function understand(
  context: StageContext,
  locator: Locator,
): Promise<{ understanding: Understanding; research?: Research }> {
  const { job } = context;
  const [found, sources] = await Promise.all([
    search(context, locator),
    Sources.at(context, job.base.commit),
  ]);
  const files = found.files.map(({ path }) => path);
  const earlier = await researchIssue(context, sources, { files, earlier: job.work.research });
  const understanding = await judge(context, locator, sources, found, earlier);
  if (understanding.confidence > UNSURE) return { understanding, research: earlier };

  // The web is asked before the user is.
  const research = await researchIssue(context, sources, { files, earlier, unsure: true });
  const hasNewFindings = (research?.findings.length ?? 0) > (earlier?.findings.length ?? 0);
  return {
    understanding: hasNewFindings ? await judge(context, locator, sources, found, research) : understanding,
    research,
  };
}

export async function locateWith(context: StageContext, locator: Locator): Promise<StageResult<'locate'>> {
  const { work } = context.job;
  // An action that adds information clears the understanding; after a skipped gate it is still valid.
  const { understanding, research } = work.understanding
    ? { ...work, understanding: work.understanding }
    : await understand(context, locator);
  let outcome: Outcome = PASSED;
  if (understanding.confidence <= UNSURE && !work.filesConfirmed) {
    outcome = { kind: 'needs-input', need: work.answer ? 'candidates' : 'question' };
  } else if (understanding.files.length === 0) {
    throw badInput(
      'No code matches this issue. Name a file, a function or an error message in it, then start again.',
    );
  }
  return { outcome, work: { understanding, research } };
}

export function locate(context: StageContext) {
  const { summary, keywords } = required(context.job.work, 'intake');
  return locateWith(context, { extra: [summary, keywords.join(' ')], diagnose: diagnoseByModel });
}
