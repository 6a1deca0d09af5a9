import { z } from 'zod';
import { runLoop, type ReplyCheck, type LoopTask } from '../../agent/loop';
import type { Turn } from '../../agent/model';
import { NeedsInput } from '../../agent/needs-input';
import type { Tool } from '../../agent/tool';
import { worktreeFiles } from '../../agent/tools/files';
import { lookupTools } from '../../agent/tools/lookup';
import { writeTools } from '../../agent/tools/write';
import type { Workspace } from '../../agent/workspace';
import { startOf } from '../../domain/job/candidate';
import { hasTools } from '../../domain/model';
import { writablePaths } from '../../domain/proof/outdated';
import type { Place } from '../../domain/place';
import type { Task } from '../../domain/job/plan';
import { failure } from '../../domain/problem';
import { listed, shorten } from '../../domain/text';
import { EditError } from '../../edits/edit-error';
import { treeOf } from '../../git/commits';
import { memoryTools } from '../../memory/tools';
import { isProtected } from '../agent/writes';
import { commandTools } from '../tools/command-tools';
import { NOTHING_KEPT } from '../tools/reply-edits';
import { textFilesAmong } from '../prompts/text-files';
import type { StageContext } from '../stage';
import { ClaimsState, type Claims } from './claims';
import { declined, MISSES, NO_CHANGE, type Edited } from './edited';
import { HOW_TO_CLAIM } from './outdated';
import { applyCodersReply } from './reply';

export interface Assignment extends Pick<LoopTask<Edited>, 'label' | 'prompt'> {
  task: Task;
  claims: Claims;
  /** The lines that the prompt showed. */
  shown(): Place[];
  testsOnly?: boolean;
}

const Progress = z.object({
  hasUsedTools: z.boolean(),
  /** It has changed files since it last ran anything, and has not been reminded. */
  needsReminder: z.boolean(),
  wasReminded: z.boolean(),
  /** The files that commands which the user approved have written. */
  approved: z.array(z.string()),
});
const State = z.object({ commit: z.string(), progress: Progress, claims: ClaimsState });

const CANNOT_CONTINUE = /^\W*CANNOT CONTINUE\W*([^]+)/m;
const REMINDER =
  'You have not tested since your last change. Call "test" now, fix what you broke, then finish.';

/** The coder's conversation. It writes freely; what it leaves is checked against the plan by comparing trees. */
export class Coder {
  private progress: z.infer<typeof Progress> = {
    hasUsedTools: false,
    needsReminder: false,
    wasReminded: false,
    approved: [],
  };
  private readonly read: Place[] = [];
  private readonly tools: Tool[];
  private misses = 0;

  constructor(
    private readonly context: StageContext,
    private readonly workspace: Workspace,
    private readonly assignment: Assignment,
  ) {
    this.tools = this.makeTools();
  }

  async run(): Promise<Edited> {
    const { context, workspace, tools } = this;
    const { claims, label, prompt } = this.assignment;
    const result = await runLoop<Edited>(context, {
      label,
      prompt,
      tools,
      images: context.images,
      judge: (turn, isLast) => this.judge(turn, isLast),
      state: {
        save: () => ({ commit: workspace.commit, progress: this.progress, claims: claims.state }),
        restore: async (saved) => {
          const state = State.parse(saved);
          this.progress = state.progress;
          await claims.restore(state.claims);
          await workspace.goTo(state.commit);
        },
      },
    });
    const { outdated, objection } = claims.state;
    return {
      ...('value' in result ? result.value : { kind: 'gave-up', why: result.gaveUp }),
      outdated,
      objection,
    };
  }

  private makeTools(): Tool[] {
    const { context, workspace } = this;
    const { codebase, model, knowledge, notice } = context;
    const { claims } = this.assignment;
    const files = worktreeFiles(workspace.folder, () => workspace.commit);
    const remarkOn = (paths: string[]) => this.remarkOn(paths);
    const commands = commandTools(context, {
      workspace,
      keepsChanges: true,
      remarkOn,
      onApproved: (paths) => this.progress.approved.push(...paths),
      onTested: (runs) => {
        this.progress.needsReminder = false;
        return claims.noteRuns(runs);
      },
    });
    return [
      ...lookupTools({ files, codebase, onShown: (place) => this.read.push(place) }, model.profile),
      ...writeTools({
        workspace,
        outline: (path, text) => codebase.outline(path, text),
        check: (path) => {
          const objection = this.whyProtected(path);
          if (objection) throw new EditError(objection);
        },
        remarkOn,
        onEdit: (isApplied) => model.markEdit(isApplied ? 'applied' : 'malformed'),
      }),
      ...commands,
      ...(commands.some(({ name }) => name === 'test') ? [claims.tool] : []),
      ...memoryTools(knowledge.memory, notice),
    ];
  }

  private whyProtected(path: string): string | undefined {
    const { work, claimable } = this.assignment.claims;
    if (writablePaths(work).includes(path)) return undefined;
    if (claimable.includes(path))
      return `To change ${path}, first call dispute_test on the test that is outdated.`;
    if (work.blocked.includes(path)) return `The author has refused changes to ${path}. Do without them.`;
    return isProtected(work, path) ? `${path} judges your change, so you cannot change it.` : undefined;
  }

  private outsidePlan(paths: string[]): string[] {
    const allowed = [...writablePaths(this.assignment.claims.work), ...this.progress.approved];
    return paths.filter((path) => !allowed.includes(path) && !this.whyProtected(path));
  }

  private remarkOn(paths: string[]): string | undefined {
    if (paths.length === 0) return undefined;
    this.progress = { ...this.progress, hasUsedTools: true, needsReminder: true };
    const outside = this.outsidePlan(paths);
    const remark = `${listed(outside)} is outside the plan: if it differs when you finish, the author is asked.`;
    const reasons = paths.flatMap((path) => this.whyProtected(path) ?? []).slice(0, 3);
    return [...reasons, outside.length > 0 && remark].filter(Boolean).join(' ');
  }

  private miss({ summary, feedback }: { summary: string; feedback: string }): ReplyCheck<Edited> {
    this.context.notice(`Try ${++this.misses} was dropped. ${summary}`);
    const { claims } = this.assignment;
    const isByReply = !this.progress.hasUsedTools;
    const advice = !hasTools(this.context.model.profile) && claims.claimable.length > 0 ? HOW_TO_CLAIM : '';
    return { summary, feedback: [feedback, advice, isByReply && NOTHING_KEPT].filter(Boolean).join('\n\n') };
  }

  private async judge(turn: Turn, isLast: boolean): Promise<ReplyCheck<Edited>> {
    const { context, workspace, progress } = this;
    const { claims, task } = this.assignment;
    const obstacle = CANNOT_CONTINUE.exec(turn.reply)?.[1];
    if (obstacle)
      throw failure(`The coder cannot continue: ${shorten(obstacle.trim(), 600)} Fix that, then resume.`);
    claims.noteReply(turn.reply);
    // After edits by tool, code in a reply only describes them.
    const miss = progress.hasUsedTools ? undefined : await this.applyReply(turn);
    if (miss) return this.miss(miss);

    const undone = await this.undoForbidden();
    if (undone && !isLast) return { feedback: `${undone} Check that the change still holds, then finish.` };
    const paths = await workspace.changedPaths();
    if (paths.length === 0) {
      const { objection, outdated } = claims.state;
      const keepsChange = workspace.start !== startOf(context.job) && objection !== undefined;
      const isDone = keepsChange || (NO_CHANGE.test(turn.reply) && outdated.length === 0);
      return isDone ? { value: declined(turn.reply) } : this.miss(MISSES['no-edits']);
    }
    const canTest = hasTools(context.model.profile) && this.tools.some(({ name }) => name === 'test');
    if (canTest && progress.needsReminder && !progress.wasReminded && !isLast) {
      progress.wasReminded = true;
      return { feedback: REMINDER };
    }
    const requested = this.outsidePlan(paths);
    if (requested.length > 0) throw new NeedsInput('scope', { requested });

    const head = await workspace.squash(task.title);
    const tree = await treeOf(context.root, head);
    if (tree === (await treeOf(context.root, workspace.start))) return this.miss(MISSES.unchanged);
    if (!claims.work.tried.includes(tree)) return { value: { kind: 'written', head, tree } };
    if (!progress.hasUsedTools) await workspace.goTo(workspace.start);
    return this.miss(MISSES.repeated);
  }

  /** Returns what was wrong with the edits that the reply contains as text, if anything. */
  private async applyReply(turn: Turn): Promise<{ summary: string; feedback: string } | undefined> {
    const { context, assignment } = this;
    const shown = [...assignment.shown(), ...this.read];
    const result = await applyCodersReply(context, turn, { ...assignment, shown });
    if (result.kind === 'no-edits') return undefined;
    if (
      result.kind === 'outside-plan' &&
      !result.paths.every((path) => assignment.claims.claimable.includes(path))
    )
      throw new NeedsInput('scope', { requested: result.paths });
    context.model.markEdit(
      result.kind === 'applied' || result.kind === 'unchanged' ? result.kind : 'malformed',
    );
    if (result.kind !== 'applied') return result.kind === 'refused' ? result : MISSES[result.kind];
    await this.workspace.record(result.paths);
    return undefined;
  }

  /** Returns what the model must be told, if anything was undone. */
  private async undoForbidden(): Promise<string | undefined> {
    const { context, workspace } = this;
    const paths = await workspace.changedPaths();
    const text = await textFilesAmong(context.root, [workspace.start, workspace.commit], paths);
    const reasonFor = (path: string) =>
      this.whyProtected(path) ?? (text.includes(path) ? undefined : `${path} is not a plain text file.`);
    const forbidden = paths.filter(reasonFor);
    if (forbidden.length === 0) return undefined;
    await workspace.undo(forbidden);
    context.notice(`Writes to ${listed(forbidden)} were undone: the coder may not change that.`);
    return `Your changes to ${listed(forbidden, 10)} were undone. ${forbidden.slice(0, 3).map(reasonFor).join(' ')}`;
  }
}
