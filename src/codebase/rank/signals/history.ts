import type { Findings, Inquiry } from '../findings';
import type { History } from '../history';
import { credit, emphasis, rarity } from '../lexicon';
import { Scores } from '../scores';

const SIMILAR_COMMITS = 20;
const USUAL_SUBJECT_TERMS = 6;

/** Files that change often, and files changed by commits that read like the issue. */
export function matchHistory(
  { corpus, query }: Inquiry,
  { commits, commitsByTerm }: History,
  findings: Findings,
): void {
  const filesOf = (commit?: { paths: string[] }) =>
    (commit?.paths ?? []).flatMap((path) => corpus.reader.file(path)?.id ?? []).filter(corpus.isSource);
  const changes = new Scores(corpus.reader.files.length);
  commits.forEach((commit, age) => {
    const files = filesOf(commit);
    for (const file of files) changes.add(file, 1 / Math.sqrt(files.length) / (1 + age / 200));
  });
  findings.set(
    'oftenChanged',
    changes.map((value) => Math.log1p(value) / 3),
  );

  const likeness = new Scores(commits.length);
  for (const [terms, share] of [
    [query.terms.title, 1],
    [query.terms.prose, 0.3],
    [query.terms.code, 0.1],
  ] as const) {
    for (const [term, repeats] of terms) {
      const holders = commitsByTerm.get(term) ?? [];
      const weight = share * emphasis(repeats) * rarity(holders.length, commits.length);
      for (const id of holders)
        likeness.add(id, weight * credit(1, (commits[id]?.terms ?? 0) / USUAL_SUBJECT_TERMS));
    }
  }
  likeness.scale();
  const similar = new Scores(corpus.reader.files.length);
  for (const id of likeness.best(SIMILAR_COMMITS)) {
    const files = filesOf(commits[id]);
    for (const file of files) {
      const amount = likeness.get(id) ** 2 / files.length;
      similar.add(file, amount);
      findings.note('similarCommits', file, amount, 'changed by commits that read like the issue');
    }
  }
  findings.set('similarCommits', similar.scale(corpus.isSource).map(Math.sqrt));
}
