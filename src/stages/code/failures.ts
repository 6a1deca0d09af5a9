import type { Work } from '../../domain/job/work';
import type { Note } from '../../domain/job/outcome';
import { isSameTest } from '../../domain/proof/outdated';
import type { Place } from '../../domain/place';
import { shorten } from '../../domain/text';
import { listPart } from '../../models/budget';
import { codePart, surroundings, wholeFile } from '../prompts/excerpts';
import { functionsAt, type SourceFile, type Sources } from '../prompts/sources';
import type { BrokenTest } from './broken-tests';
import { mentionFinder, type FileMention } from './named-files';
import rule from './outdated-rule.md';

const BY_REPLY = 'write this line in your reply:\nOUTDATED TEST: its name as listed | why, in one sentence';
const HEADER_LINES = 15;
const AROUND_LINES = 10;
const MESSAGE_CHARACTERS = 200;

/** The places that notes point at or name; the user's first. */
export function mentionsIn(notes: Note[], sources: Sources): FileMention[] {
  if (notes.length === 0) return [];
  const findMentions = mentionFinder(sources);
  return notes
    .toSorted((a, b) => Number(b.from === 'user') - Number(a.from === 'user'))
    .flatMap(({ path, line, text }) => [...findMentions(text), ...(path ? [{ path, line }] : [])]);
}

function describeBroken(work: Work, test: BrokenTest): string {
  const { name, path, message = '', stands } = test;
  const claim = work.outdatedTests.find((one) => isSameTest(one, test));
  const isInNotes = work.notes.some(({ from, text }) => from === 'tests' && text.includes(name));
  const remarks = [
    stands && 'The author says that it stands: it is not outdated, and it must pass as it is.',
    claim && `You called it outdated: ${claim.reason}`,
    !isInNotes && shorten(message.replace(/\s+/g, ' ').trim(), MESSAGE_CHARACTERS),
  ];
  return [`- ${name}${path && path !== name ? ` (in ${path})` : ''}`, ...remarks.filter(Boolean)].join(
    '\n  ',
  );
}

/** The lines of a file that matter: those named, with their function if `whole`; all of it if none is. */
function placesIn(file: SourceFile, mentions: FileMention[], whole: boolean): Place[] {
  const { path } = file;
  const lines = mentions.flatMap((one) => (one.path === path && one.line ? one.line : []));
  const places = lines.map((line) => ({ path, start: line, end: line }));
  if (!whole)
    return lines.length > 0 ? places.map((one) => surroundings(one, AROUND_LINES)) : [wholeFile(file)];
  return places.flatMap((place) => functionsAt(file, place)).map(({ start, end }) => ({ path, start, end }));
}

/**
 * What a prompt says of the broken tests, with their code and that of the other files that are mentioned.
 * A part with nothing to show claims no room.
 */
export async function failureValues(
  work: Work,
  sources: Sources,
  {
    broken,
    mentions,
    lines,
    hasTools,
  }: { broken: BrokenTest[]; mentions: FileMention[]; lines: number; hasTools?: boolean },
) {
  const testPaths = broken.flatMap(({ path }) => path ?? []);
  const tests = await sources.openAll(testPaths);
  const found = broken.flatMap(({ path = '', ranges }) => ranges.map((range) => ({ path, ...range })));
  const unfound = tests.filter((file) =>
    broken.some(({ path, ranges }) => path === file.path && ranges.length === 0),
  );
  const named = await sources.openAll(
    mentions.map(({ path }) => path).filter((path) => !testPaths.includes(path)),
  );
  const outputs = await sources.openAll(broken.flatMap(({ expectedOutput }) => expectedOutput));
  const files = [...new Set([...tests, ...named, ...outputs])];
  const request = {
    files,
    needed: [
      ...found,
      ...[...unfound, ...named].flatMap((file) => placesIn(file, mentions, false)),
      ...outputs.map(wholeFile),
    ],
    optional: [
      ...files.flatMap((file) => placesIn(file, mentions, true)),
      ...[...tests, ...named].map(({ path }) => ({ path, start: 1, end: HEADER_LINES })),
      ...found.map((place) => surroundings(place, AROUND_LINES)),
    ],
    lines,
    about: [
      ...broken.map(({ name, message }) => `${name} ${message ?? ''}`),
      ...work.notes.map(({ text }) => text),
    ].join('\n'),
    numbered: false,
  };
  return {
    broken: listPart(
      'the list of broken tests',
      broken.map((test) => describeBroken(work, test)),
      broken.length > 0 ? 0.08 : 0,
    ),
    related: Object.assign(codePart(request, files.length > 0 ? 0.4 : 0), {
      label: 'the broken tests and the files that the notes name',
    }),
    outdatedRule: broken.some(({ stands }) => !stands)
      ? rule.trim().replace('HOW', hasTools ? 'call dispute_test,' : BY_REPLY)
      : '',
  };
}
