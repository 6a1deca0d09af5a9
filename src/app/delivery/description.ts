import { PROOF_END, PROOF_START } from '../../domain/delivery';
import { fullName, sameRepository, type ForgeRepository } from '../../domain/forge';
import type { Origin } from '../../domain/issues/issue';
import type { Job } from '../../domain/job/job';
import type { Proof, ProvenTest } from '../../domain/proof/proof';
import { describeStrength } from '../../domain/proof/strength';
import { counted, shorten } from '../../domain/text';
import type { IssueType } from '../../domain/job/understanding';
import { canGoStale } from '../../domain/proof/verdict';
import type { Freshness } from '../jobs/freshness';
import type { DescriptionParts } from './template';
import { asCode, asMarkdown, asTableCell } from './text';

const LONGEST_PARAGRAPH = 2000;
const LONGEST_LINE = 300;
const MAX_ROWS = 15;

const RESULTS: Record<Proof['result'], string> = {
  proven: 'Proven',
  'tests-pass': 'Tests pass, but nothing reproduced',
  failed: 'Proof failed',
  unverified: 'Not verified',
};
const TEST_PARTS: Record<ProvenTest['part'], string> = {
  reproduction: 'reproduces the issue',
  broken: 'broken by this change',
  mended: 'fixed by this change',
  undecided: 'timed out before',
  'already-failing': 'failed before too',
  flaky: 'flaky',
  removed: 'removed',
  passing: '',
};

/** What the job has to say of its change, before it is made safe for a commit or a page. */
export function changeSummaryOf({
  work,
  issue,
}: Job): Record<'title' | 'problem' | 'change', string> & { type: IssueType } {
  const { plan, intake, understanding } = work;
  const [task, ...more] = plan?.tasks ?? [];
  return {
    title: (more.length === 0 ? task?.title : plan?.summary.split(/(?<=\.)\s/, 1)[0]) || issue.title,
    problem: understanding?.problem ?? intake?.summary ?? issue.title,
    change: plan?.summary ?? '',
    type: intake?.type ?? 'other',
  };
}

/** The words that make the forge close the issue once the change reaches `repository`'s default branch. */
export function closingReference(
  origin: Origin | undefined,
  repository: ForgeRepository | undefined,
): string {
  if (!origin) return '';
  const home = { host: origin.host, owner: origin.owner, repo: origin.repository };
  if (repository?.host !== home.host) return `Fixes ${origin.url}`;
  return `Fixes ${sameRepository(home, repository) ? '' : fullName(home)}#${origin.number}`;
}

const paragraph = (text: string) => asMarkdown(shorten(text, LONGEST_PARAGRAPH));
const bullets = (lines: string[]) =>
  lines
    .slice(0, MAX_ROWS)
    .map((line) => `- ${asMarkdown(shorten(line, LONGEST_LINE))}`)
    .join('\n');

function tableOf({ tests }: Proof): string {
  const notable = tests.filter(({ part }) => part !== 'passing');
  const rows = notable.slice(0, MAX_ROWS).map(({ name, before, after, part }) => {
    const states = [before, after].map((state) => state.replace('-', ' '));
    return [asTableCell(shorten(name, LONGEST_LINE)), ...states, TEST_PARTS[part]];
  });
  if (notable.length > rows.length) rows.push([`and ${notable.length - rows.length} more`, '', '', '']);
  const table = [['Test', 'Before', 'After', 'Note'], ['---', '---', '---', '---'], ...rows];
  return rows.length > 0 ? table.map((cells) => `| ${cells.join(' | ')} |`).join('\n') : '';
}

const STALE = `**${RESULTS.unverified}.** The proof is stale: the tests ran on other code than merging this would give.`;

/** Fixwright edits a description only when asked, so this has to stay true after other people's pushes. */
const LATER_COMMITS =
  'This proof does not cover commits pushed after Fixwright’s last one, or another base branch.';

function proofText({ proof, isStale }: Freshness): string[] {
  if (!proof) return [`**${RESULTS.unverified}.** No tests were run.`];
  if (!canGoStale(proof)) return proofParagraphs(proof);
  return isStale ? [STALE] : [...proofParagraphs(proof), LATER_COMMITS];
}

/** A proof as Markdown. Some paragraphs are empty. */
export function proofParagraphs(proof: Proof): string[] {
  const strength = proof.result === 'failed' ? undefined : describeStrength(proof);
  const gaps =
    proof.strength?.gaps.map(({ path, line, reason }) => `${asCode(`${path}:${line}`)}: ${reason}`) ?? [];
  const ran = new Set(proof.runs.filter(({ on }) => on === 'change').map(({ command }) => command));
  const counts = proof.passed + proof.failed > 0 && `${proof.passed} passed, ${proof.failed} failed.`;
  return [
    `**${RESULTS[proof.result]}.** ${paragraph(proof.reason)}`,
    tableOf(proof),
    bullets([
      ...(counts ? [counts] : []),
      ...proof.caveats,
      ...[...ran].map((command) => `Ran ${asCode(command)}.`),
    ]),
    strength ? `**Strength:** ${paragraph(strength)}` : '',
    bullets(gaps),
    gaps.length > MAX_ROWS ? `And ${counted(gaps.length - MAX_ROWS, 'more gap')}.` : '',
  ];
}

const marked = (paragraphs: string[]) => [PROOF_START, ...paragraphs, PROOF_END].filter(Boolean).join('\n\n');

/** Test output is left out: it may contain anything. */
export const proofSection = (freshness: Freshness) => marked(proofText(freshness));

export const STALE_SECTION = marked([STALE]);

export function descriptionPartsOf(job: Job, freshness: Freshness, closing: string): DescriptionParts {
  const { plan, risks = [], notes } = job.work;
  const { problem, change } = changeSummaryOf(job);
  const tasks = plan && plan.tasks.length > 1 ? plan.tasks.map(({ title }) => title) : [];
  const predicted = plan?.risks.filter(({ source }) => source === 'model') ?? [];
  const open = notes.filter(({ from }) => from === 'reviewer').map(({ text }) => `Still open: ${text}`);
  const warnings = new Set([...risks, ...predicted].map(({ level, text }) => `${text} (${level})`));
  return {
    problem: paragraph(problem),
    change: [paragraph(change), bullets(tasks)].filter(Boolean).join('\n\n'),
    risks: bullets([...open, ...warnings]) || 'None was found.',
    proof: proofSection(freshness),
    closing,
  };
}
