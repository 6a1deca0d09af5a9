import type { Findings, Inquiry } from '../findings';
import { Scores } from '../scores';
import type { Named } from './names';

const BEST_CHUNKS = 15;
const BEST_FILES = 10;

/** Follows calls and base classes from the best chunks. Returns what flowed to each chunk. */
export function followCalls(
  { corpus }: Inquiry,
  matches: Scores,
  named: Named[],
  findings: Findings,
): Scores {
  const { reader } = corpus;
  const seeds = new Map<number, number>();
  for (const chunk of matches.best(BEST_CHUNKS, (id) => corpus.isSource(corpus.fileOf(id)))) {
    seeds.set(chunk, matches.get(chunk) ** 2);
  }
  for (const { chunk, share } of named.filter((n) => n.share >= 0.5 && n.asCode).slice(0, BEST_CHUNKS)) {
    seeds.set(chunk, Math.max(seeds.get(chunk) ?? 0, share * 0.7));
  }
  const flow = new Scores(reader.chunks.length);
  for (const [seed, value] of seeds) {
    const home = corpus.fileOf(seed);
    const caller = reader.chunks[seed]?.name || corpus.pathOf(home);
    const out = reader.edgesFrom(seed);
    for (const { to, kind, name, resolved } of out) {
      const amount = (value * (resolved ? 1 : 0.4)) / Math.sqrt(out.length);
      flow.add(to, amount);
      const reason =
        kind === 'call'
          ? `defines \`${name}\`, which \`${caller}\` calls`
          : `defines the base of \`${caller}\``;
      if (corpus.fileOf(to) !== home) findings.note('calledByMatch', corpus.fileOf(to), amount, reason);
    }
    const into = reader.edgesTo(seed).filter(({ from }) => corpus.isSource(corpus.fileOf(from)));
    for (const { from, kind, name, resolved } of into) {
      const amount = (value * (resolved ? 1 : 0.4)) / Math.sqrt(into.length);
      flow.add(from, amount);
      const reason = `${kind === 'call' ? 'calls' : 'extends'} \`${name}\``;
      if (corpus.fileOf(from) !== home) findings.note('callsMatch', corpus.fileOf(from), amount, reason);
    }
  }
  return flow;
}

/** Follows imports from the best files. */
export function followImports({ corpus }: Inquiry, seeds: Scores, findings: Findings): void {
  const { reader } = corpus;
  for (const seed of seeds.best(BEST_FILES, corpus.isSource)) {
    const value = seeds.get(seed) ** 3;
    const path = corpus.pathOf(seed);
    const imported = new Set(reader.importsOf(seed).map(({ to }) => to));
    for (const file of imported)
      findings.note('importedByMatch', file, value / Math.sqrt(imported.size), `imported by ${path}`);
    const importers = new Set(
      reader
        .importersOf(seed)
        .map(({ from }) => from)
        .filter(corpus.isSource),
    );
    for (const file of importers)
      findings.note('importsMatch', file, value / Math.sqrt(importers.size), `imports ${path}`);
  }
}

/** Tests and docs are written in the language, and point at the source that they are about. */
export function followPointers(
  { corpus }: Inquiry,
  matches: Scores,
  seeds: Scores,
  findings: Findings,
): Scores {
  const { reader } = corpus;
  const flow = new Scores(reader.chunks.length);
  for (const role of ['test', 'docs'] as const) {
    const signal = role === 'test' ? 'namesakeOfTest' : 'namesakeOfDocs';
    const best = seeds.best(BEST_FILES, (file) => corpus.roles[file] === role);
    for (const pointer of best) {
      const value = (seeds.get(pointer) / seeds.get(best[0] ?? pointer)) ** 3;
      const subject = (corpus.facts[pointer]?.stems[0] ?? '').replace(
        /^(unit)?tests?[_-]|[._-]?(tests?|specs?)$/g,
        '',
      );
      const folders = new Set(corpus.facts[pointer]?.folderTerms);
      const words = subject.split(/[_.-]/);
      const stems = [
        subject,
        words.at(-1) ?? '',
        words[0] ?? '',
        corpus.pathOf(pointer).split('/').at(-2) ?? '',
      ];
      const namesakes =
        stems
          .map((stem) => (corpus.filesByStem.get(stem) ?? []).filter(corpus.isSource))
          .find((list) => list.length > 0) ?? [];
      const closeness = namesakes.map(
        (file) => corpus.facts[file]?.folderTerms.filter((term) => folders.has(term)).length ?? 0,
      );
      const closest = namesakes.filter((_, index) => closeness[index] === Math.max(...closeness));
      for (const file of closest)
        findings.note(
          signal,
          file,
          value / closest.length,
          `${role === 'test' ? 'tested by' : 'described in'} ${corpus.pathOf(pointer)}, which matches`,
        );
    }
  }
  const tests = matches.best(BEST_CHUNKS, (id) => corpus.roles[corpus.fileOf(id)] === 'test');
  for (const test of tests) {
    const edges = reader.edgesFrom(test).filter(({ to }) => corpus.isSource(corpus.fileOf(to)));
    const value = (matches.get(test) / matches.get(tests[0] ?? test)) ** 2 / Math.sqrt(edges.length);
    for (const { to, resolved } of edges) flow.add(to, value * (resolved ? 1 : 0.4));
    for (const file of new Set(edges.map(({ to }) => corpus.fileOf(to))))
      findings.of('calledByTest').add(file, value / Math.log(2 + reader.importersOf(file).length));
  }
  findings.of('calledByTest').scale(corpus.isSource);
  return flow;
}
