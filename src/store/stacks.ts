import { badInput } from '../domain/problem';
import { ChatTurn } from '../domain/stack/chat';
import { Stack } from '../domain/stack/stack';
import type { Database } from '../platform/sqlite';
import { documents } from './columns';

const Stacks = documents(Stack);
const Turns = documents(ChatTurn);

/** Stacks, drafts included, each with its chat. */
export class StackStore {
  constructor(private readonly database: Database) {}

  save(stack: Stack): void {
    this.database.run(
      'INSERT INTO stacks (id, checkout, document) VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET document = excluded.document',
      stack.id,
      stack.checkout,
      JSON.stringify(Stack.parse(stack)),
    );
  }

  find(id: string): Stack | undefined {
    return Stacks.parse(this.database.all('SELECT document FROM stacks WHERE id = ?', id))[0];
  }

  get(id: string): Stack {
    const stack = this.find(id);
    if (!stack) throw badInput(`There is no stack ${id} in this repository. It may have been deleted.`);
    return stack;
  }

  /** Reads and writes under the write lock, so no other window's change is lost. */
  change(id: string, change: (stack: Stack) => Partial<Stack>): Stack {
    return this.database.transaction(() => {
      const stored = this.get(id);
      const changed = { ...stored, ...change(stored) };
      this.save(changed);
      return changed;
    });
  }

  /** Newest first. */
  list(checkout: string): Stack[] {
    const rows = this.database.all(
      'SELECT document FROM stacks WHERE checkout = ? ORDER BY rowid DESC',
      checkout,
    );
    return Stacks.parse(rows);
  }

  has(id: string): boolean {
    return this.database.all('SELECT 1 FROM stacks WHERE id = ?', id).length > 0;
  }

  remove(id: string): void {
    this.database.run('DELETE FROM stacks WHERE id = ?', id);
  }

  addTurn(stackId: string, turn: ChatTurn): void {
    const sql = 'INSERT INTO chat_turns (id, stack_id, document) VALUES (?, ?, ?)';
    this.database.run(sql, turn.id, stackId, JSON.stringify(turn));
  }

  /** A turn that was cleared meanwhile stays gone. */
  updateTurn(turn: ChatTurn): void {
    this.database.run('UPDATE chat_turns SET document = ? WHERE id = ?', JSON.stringify(turn), turn.id);
  }

  /** Oldest first. */
  turns(stackId: string): ChatTurn[] {
    const rows = this.database.all(
      'SELECT document FROM chat_turns WHERE stack_id = ? ORDER BY rowid',
      stackId,
    );
    return Turns.parse(rows);
  }

  clearTurns(stackId: string): void {
    this.database.run('DELETE FROM chat_turns WHERE stack_id = ?', stackId);
  }
}
