import type { ChunkEdge } from '../../reader';
import type { Corpus } from '../corpus';
import type { Findings, SearchInput } from '../findings';
import { Scores } from '../scores';
import type { Named } from './names';

const SEEDS = 15;
const IMPORT_HOPS = 2;

/** An edge that rests on a name alone may be wrong. */
const trust = ({ resolved }: ChunkEdge) => (resolved ? 1 : 0.4);

/** Follows calls and base classes, both ways, from the best chunks. Returns what flowed to each chunk. */
export function followCalls(
  { corpus }: SearchInput,
  matches: Scores,
  named: Named[],
  findings: Findings,
): Scores {
  const { reader } = corpus;
  const seeds = new Map(
    matches.best(SEEDS, corpus.isInSource).map((chunk) => [chunk, matches.get(chunk) ** 2]),
  );
  for (const { chunk, share } of named
    .filter((found) => found.share >= 0.5 && found.asCode)
    .slice(0, SEEDS)) {
    seeds.set(chunk, Math.max(seeds.get(chunk) ?? 0, share * 0.7));
  }
  const flow = new Scores(reader.chunks.length);
  const called = new Scores(reader.files.length);
  for (const [seed, value] of seeds) {
    const home = corpus.fileOf(seed);
    const user = reader.chunks[seed]?.name || corpus.pathOf(home);
    const out = reader.edgesFrom(seed);
    for (const edge of out) {
      const amount = (value * trust(edge)) / Math.sqrt(out.length);
      const file = corpus.fileOf(edge.to);
      flow.add(edge.to, amount);
      called.add(file, amount);
      const verb = edge.kind === 'call' ? 'calls' : 'extends';
      if (file !== home)
        findings.note(
          'calledByMatch',
          file,
          amount,
          `defines \`${edge.name}\`, which \`${user}\` ${verb}`,
          edge.name,
        );
    }
    const into = reader.edgesTo(seed, corpus.isInSource);
    for (const edge of into) {
      const amount = (value * trust(edge)) / Math.sqrt(into.length);
      const file = corpus.fileOf(edge.from);
      flow.add(edge.from, amount);
      if (file !== home)
        findings.note(
          'callsMatch',
          file,
          amount,
          `${edge.kind === 'call' ? 'calls' : 'extends'} \`${edge.name}\``,
        );
    }
  }
  findings.set('calledByMatch', called.scale(corpus.isSource).map(Math.sqrt));
  findings.of('callsMatch').map(Math.sqrt);
  return flow;
}

/** Lets rank flow along imports from the best files. A file that everything imports gets little of it. */
export function followImports({ corpus }: SearchInput, matches: Scores, findings: Findings): void {
  const { reader } = corpus;
  const total = new Scores(reader.files.length);
  let frontier = new Scores(reader.files.length);
  for (const seed of matches.best(SEEDS, corpus.isSource)) frontier.add(seed, matches.get(seed) ** 4);
  for (let hop = 0; hop < IMPORT_HOPS; hop++) {
    const next = new Scores(reader.files.length);
    for (const importer of frontier.best(SEEDS)) {
      const imported = new Set(reader.importsOf(importer).map(({ to }) => to));
      for (const file of imported) {
        const amount =
          frontier.get(importer) / Math.sqrt(imported.size * (1 + reader.importersOf(file).length));
        next.add(file, amount);
        total.add(file, amount);
        findings.note('importedByMatch', file, amount, `imported by ${corpus.pathOf(importer)}`);
      }
    }
    frontier = next;
  }
  findings.set('importedByMatch', total.scale(corpus.isSource).map(Math.sqrt));
}

/** A file that many tests and examples import is a public API: issues use its words, but the bug lies behind it. */
export function notePublicApi(corpus: Corpus, findings: Findings): void {
  for (const { id } of corpus.reader.files) {
    const users = corpus.reader.importersOf(id).filter(({ from }) => !corpus.isSource(from));
    findings.of('publicApi').add(id, Math.log1p(users.length) / 4);
  }
}
