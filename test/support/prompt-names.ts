import summarise from '../../src/stages/intake/summarise.md';
import translate from '../../src/stages/intake/translate.md';
import chooseFiles from '../../src/stages/locate/choose-files.md';
import diagnose from '../../src/stages/locate/diagnose.md';
import plan from '../../src/stages/plan/plan.md';
import test from '../../src/stages/reproduce/test.md';
import gaps from '../../src/stages/strengthen/strengthen.md';
import code from '../../src/stages/code/code.md';
import codeByAgent from '../../src/stages/agent/code.md';
import outdated from '../../src/stages/small/outdated.md';
import review from '../../src/stages/review/review.md';
import reviewByAgent from '../../src/stages/agent/review.md';
import chat from '../../src/app/chat/chat.md';
import chatAboutChange from '../../src/app/chat/change.md';
import rewrite from '../../src/stages/small/rewrite.md';

const TEMPLATES = {
  summarise: [summarise],
  translate: [translate],
  chooseFiles: [chooseFiles],
  diagnose: [diagnose],
  plan: [plan],
  test: [test],
  gaps: [gaps],
  code: [code, codeByAgent],
  outdated: [outdated],
  review: [review, reviewByAgent],
  chat: [chat, chatAboutChange],
  rewrite: [rewrite],
};
export type PromptName = keyof typeof TEMPLATES;

const fixedParts = (template: string) =>
  template.split(/\{\{.*?\}\}|\n/).flatMap((part) => (part.trim().length > 12 ? part.trim() : []));
const PARTS = Object.entries(TEMPLATES).flatMap(([name, templates]) =>
  templates.map((template) => ({ name: name as PromptName, parts: fixedParts(template) })),
);

/** The step whose template has most of its text in `prompt`, so that rewording a prompt breaks no script. */
export function promptNameOf(prompt: string): PromptName {
  let best = { name: 'rewrite' as PromptName, length: 0 };
  for (const { name, parts } of PARTS) {
    const { length } = parts.filter((part) => prompt.includes(part)).join('');
    if (length > best.length) best = { name, length };
  }
  return best.name;
}
