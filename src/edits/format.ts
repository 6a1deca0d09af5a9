import type { EditFormat } from '../domain/model';
import anyFormat from './formats/any.md';
import searchReplace from './formats/search-replace.md';
import wholeFile from './formats/whole-file.md';
import wholeFunction from './formats/whole-function.md';

const INSTRUCTIONS: Record<EditFormat, string> = {
  'search-replace': searchReplace,
  'whole-function': wholeFunction,
  'whole-file': wholeFile,
};

/** Tells a model how to write edits that `applyReply` understands. */
export const editInstructions = (format: EditFormat) => `${INSTRUCTIONS[format]}\n${anyFormat}`.trim();
