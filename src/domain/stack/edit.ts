import { z } from 'zod';
import { MAX_ISSUE_CHARACTERS } from '../issues/issue';
import { badInput } from '../problem';
import { EntryDraft, hasStarted, MAX_ENTRIES, type Entry, type Stack } from './stack';
import { readTasks } from './tasks-text';

const Text = z.string().max(MAX_ISSUE_CHARACTERS, 'The task is too long. Shorten its logs.');

/** Each edit names what it changes, so that two windows and a running stack never undo each other. */
export const StackEdit = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('configure'),
    name: z.string().max(200).optional(),
    approvesPlans: z.boolean().optional(),
    chain: z.string().optional(),
    testCommand: z.string().optional(),
  }),
  z.object({ type: z.literal('write'), entryId: z.string(), text: Text }),
  /** Without `before`, at the end. */
  z.object({
    type: z.literal('insert'),
    entries: z.array(EntryDraft.extend({ text: Text })),
    before: z.string().optional(),
  }),
  /** Tasks separated by `---`, at the end. */
  z.object({ type: z.literal('import'), text: z.string() }),
  z.object({ type: z.literal('move'), entryId: z.string(), by: z.literal([-1, 1]) }),
  z.object({ type: z.literal('remove'), entryId: z.string() }),
]);
export type StackEdit = z.infer<typeof StackEdit>;

export function entryIn(stack: Stack, entryId: string): { entry: Entry; index: number } {
  const index = stack.entries.findIndex(({ id }) => id === entryId);
  const entry = stack.entries[index];
  if (!entry) throw badInput('That task is no longer in the stack.');
  return { entry, index };
}

function editable(stack: Stack, entryId: string) {
  const found = entryIn(stack, entryId);
  if (hasStarted(found.entry))
    throw badInput(`Task ${found.index + 1} has started. Go back to it before you change the list there.`);
  return found;
}

function inserted(stack: Stack, added: Entry[], before?: string): Stack {
  const at = before === undefined ? stack.entries.length : editable(stack, before).index;
  if (stack.entries.length + added.length > MAX_ENTRIES)
    throw badInput(`A stack takes ${MAX_ENTRIES} tasks. Put the rest in another.`);
  return { ...stack, entries: stack.entries.toSpliced(at, 0, ...added) };
}

export function edited(stack: Stack, edit: StackEdit, newId: () => string): Stack {
  if (stack.status === 'landed') throw badInput('This stack is merged. Start another for more tasks.');
  const withIds = (drafts: EntryDraft[]) => drafts.map((draft) => ({ ...draft, id: newId() }));
  switch (edit.type) {
    case 'configure': {
      const { name = stack.name, approvesPlans = stack.approvesPlans } = edit;
      const { chain = stack.chain, testCommand = stack.testCommand } = edit;
      return { ...stack, name, approvesPlans, chain, testCommand };
    }
    case 'write': {
      const { entry, index } = editable(stack, edit.entryId);
      return { ...stack, entries: stack.entries.with(index, { ...entry, text: edit.text }) };
    }
    case 'insert':
      return inserted(stack, withIds(edit.entries), edit.before);
    case 'import': {
      const { name = '', entries } = readTasks(edit.text);
      return inserted({ ...stack, name: stack.name || name }, withIds(entries));
    }
    case 'move': {
      const { entry, index } = editable(stack, edit.entryId);
      const other = stack.entries[index + edit.by];
      if (!other) return stack;
      editable(stack, other.id);
      return { ...stack, entries: stack.entries.with(index, other).with(index + edit.by, entry) };
    }
    case 'remove':
      return { ...stack, entries: stack.entries.toSpliced(editable(stack, edit.entryId).index, 1) };
  }
}
