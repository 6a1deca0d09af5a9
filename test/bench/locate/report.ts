import { UNSURE } from '../../../src/domain/job/understanding';
import { fitHeldOut, VECTOR_SIGNALS, type Weights } from './fit';
import { MEASURES, percent, replay, table, type Answered } from './measures';
import type { RecordedCase } from './record';

const GROUPS: Record<string, string[]> = {
  'words in files': ['titleInFile', 'proseInFile', 'codeInFile'],
  'words in chunks': [
    'codeInChunk',
    'issueInChunk',
    'manyChunks',
    'title',
    'prose',
    'code',
    'neighbour',
    'sameDefinition',
  ],
  'neighbouring words': ['compoundInFile', 'pairsInFile', 'pairs'],
  'file and folder names': ['titleInName', 'issueInName', 'wholeName', 'issueInFolder'],
  'symbol names': [
    'titleInSymbol',
    'definesTitleName',
    'definesNames',
    'titleInOwnName',
    'issueInOwnName',
    'named',
    'ownerNamed',
  ],
  'paths and stack frames': ['pathInTitle', 'pathNamed', 'moduleNamed', 'inStackTrace', 'lineNamed', 'frame'],
  'quoted text': ['quoted'],
  'symbol graph': ['calledByMatch', 'callsMatch', 'importedByMatch', 'publicApi', 'graph', 'calledByBest'],
  'tests as pointers': ['testMatches'],
  'shape of the code': [
    'size',
    'logic',
    'longFunction',
    'statements',
    'branches',
    'comments',
    'imports',
    'function',
    'classBody',
    'pattern',
  ],
  'preference for source': ['notSource'],
};

const BANDS = [
  [0, 50],
  [51, UNSURE],
  [UNSURE + 1, 85],
  [86, 100],
] as const;

function without(weights: Weights, off: string[]): Weights {
  const zeroed = <Part extends object>(part: Part) =>
    Object.fromEntries(
      Object.entries(part).map(([name, weight]) => [name, off.includes(name) ? 0 : weight]),
    ) as Part;
  return { ...weights, files: zeroed(weights.files), passages: zeroed(weights.passages) };
}

/** Every figure but the one marked comes from weights that were fitted without the case's repository. */
export function report(cases: RecordedCase[]): string {
  const heldOut = fitHeldOut(cases);
  const answers = (set: 'issue' | 'title', off: string[] = []): Answered =>
    cases.map((one) => [one, replay(one.recordings[set], without(heldOut.get(one.repo)!, off))]);
  const [issues, titles] = [answers('issue'), answers('title')];
  const shipped: Answered = cases.map((one) => {
    const { files, context, evidence } = one.recordings.issue.answer;
    return [one, { files: files.map(({ path }) => path), context, confidence: evidence.confidence }];
  });
  const languages = [...new Set(cases.map(({ language }) => language))].sort();
  const bands = BANDS.flatMap(([from, to]) => {
    const within = [...issues, ...titles].filter(
      ([, { confidence }]) => confidence >= from && confidence <= to,
    );
    return within.length > 0
      ? `${from}-${to}: ${percent(within, MEASURES['Hit@3'])} of ${within.length}`
      : [];
  });
  const unsure = (answered: Answered) => percent(answered, (_, { confidence }) => confidence <= UNSURE);
  return [
    table('Held out', [
      ['whole issue', issues],
      ['whole issue, no vectors', answers('issue', VECTOR_SIGNALS)],
      ['title alone', titles],
      ['title alone, no vectors', answers('title', VECTOR_SIGNALS)],
      ['shipped weights when recorded (not held out)', shipped],
    ]),
    table(
      'Language',
      languages.map((name) => [name, issues.filter(([one]) => one.language === name)]),
    ),
    table(
      'Switched off',
      Object.entries(GROUPS).map(([name, off]) => [name, answers('issue', off)]),
    ),
    `Hit@3 by confidence, issues and titles: ${bands.join('; ')}.`,
    `A question would be asked for ${unsure(issues)}% of issues and ${unsure(titles)}% of titles.`,
  ].join('\n\n');
}
