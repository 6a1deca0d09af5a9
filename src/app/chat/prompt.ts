import { hasTools, type Profile } from '../../domain/model';
import type { Place } from '../../domain/place';
import type { Research } from '../../domain/research';
import type { ChatTurn } from '../../domain/stack/chat';
import { hasStarted, titleOf, type Stack } from '../../domain/stack/stack';
import { listPart, textPart, type Part } from '../../models/budget';
import { codePart } from '../../stages/prompts/excerpts';
import { promptFrom } from '../../stages/prompts/prompt';
import { researchPart } from '../../stages/prompts/research';
import type { SourceFile, Sources } from '../../stages/prompts/sources';
import template from './chat.md';

const MOST_FOLDERS = 60;
const TURN_BREAK = '\n\n\n';

export interface ChatMaterial {
  question: string;
  stack: Stack;
  history: ChatTurn[];
  sources: Sources;
  files: SourceFile[];
  /** Most valuable first. */
  places: Place[];
  research: Research;
}

/** The fullest folders, two levels deep, for questions that name no code. */
function layoutOf({ paths }: Sources): string[] {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const folder = `${path.split('/').slice(0, -1).slice(0, 2).join('/') || '.'}/`;
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  const fullest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_FOLDERS);
  return fullest.map(([folder, count]) => `${folder} (${count})`);
}

/** In order, but the oldest turns are the first to go. */
export function historyPart(history: ChatTurn[]): Part {
  const turns = history.map(({ question, reply }) =>
    `They asked: ${question}\nYou answered: ${reply}`.replace(/\n{3,}/g, '\n\n'),
  );
  const newestFirst = listPart('the earlier conversation', turns.toReversed(), 0.2, TURN_BREAK);
  return {
    ...newestFirst,
    fit(tokens) {
      const { text, whole } = newestFirst.fit(tokens);
      return { text: text.split(TURN_BREAK).reverse().join(TURN_BREAK), whole };
    },
  };
}

/** `code.shown` holds what its latest request showed. */
export function chatPrompt(profile: Profile, material: ChatMaterial) {
  const { question, stack, files, places } = material;
  const code = codePart(
    {
      files,
      needed: places.slice(0, 1),
      optional: places,
      lines: profile.contextLines,
      about: question,
      numbered: true,
    },
    0.4,
  );
  const tasks = stack.entries.map((entry, index) => {
    const isAbsent = hasStarted(entry) && stack.status !== 'landed';
    return `${index + 1}. ${entry.kind === 'pause' ? 'Pause: ' : ''}${titleOf(entry)}${isAbsent ? ' (started on a branch; not in the code above)' : ''}`;
  });
  const values = {
    question: textPart('your question', question, 0.2),
    code,
    history: historyPart(material.history),
    research: researchPart(material.research.findings, 0.1),
    tasks: listPart('the task list', tasks, 0.06),
    layout: listPart('the list of folders', layoutOf(material.sources), 0.04, ', '),
    hasTools: hasTools(profile),
  };
  return { prompt: promptFrom({}, template, values), code };
}
