import { z } from 'zod';
import { ForgeKind } from '../domain/forge';
import { Answering, ChatTurn } from '../domain/stack/chat';
import { StackEdit } from '../domain/stack/edit';
import { MergeMethod, StackAction, StackMergePreview, StackView } from './stack-view';

export const StackScreen = z.object({
  kind: z.literal('stack'),
  repository: z.string(),
  view: StackView,
  /** The names that can be chosen, and the one that the next task would run. */
  chains: z.array(z.string()),
  chain: z.string(),
  turns: z.array(ChatTurn),
  answering: Answering.optional(),
  /** That of the repository's remote. */
  forge: ForgeKind.optional(),
});

const command = <Parameters extends z.ZodType>(parameters: Parameters) => ({ parameters, result: z.void() });
const nothing = z.object({});

export const STACK_METHODS = {
  /** From any screen. */
  showStack: command(z.object({ stackId: z.string() })),
  editStack: command(StackEdit),
  openTasksFile: command(nothing),
  actOnStack: command(StackAction),
  showStackJob: command(z.object({ jobId: z.string() })),
  /** Of an entry, or of superseded work. */
  showStackDiff: command(z.object({ id: z.string() })),
  openStackWorktree: command(z.object({ place: z.enum(['window', 'terminal']) })),
  recoverWork: command(z.object({ id: z.string() })),
  previewStackMerge: { parameters: nothing, result: StackMergePreview },
  mergeStack: command(z.object({ method: MergeMethod, key: z.string() })),
  /** Its result is the cautions. */
  deliverStack: { parameters: nothing, result: z.array(z.string()) },
  deleteStack: command(nothing),
  /** False if the user backed out of choosing a model. It does not wait for the answer. */
  ask: { parameters: z.object({ question: z.string().trim().min(1) }), result: z.boolean() },
  stopAnswer: command(nothing),
  clearChat: command(nothing),
};
