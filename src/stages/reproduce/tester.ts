import { z } from 'zod';
import { runLoop, type ReplyCheck } from '../../agent/loop';
import type { Turn } from '../../agent/model';
import { worktreeFiles } from '../../agent/tools/files';
import { lookupTools } from '../../agent/tools/lookup';
import { writeTools } from '../../agent/tools/write';
import type { Workspace } from '../../agent/workspace';
import type { Place } from '../../domain/place';
import { redact } from '../../domain/redact';
import { listed, shorten } from '../../domain/text';
import { commandTools } from '../tools/command-tools';
import { isTest } from '../testing/related-tests';
import { applyReplyEdits, NOTHING_KEPT } from '../tools/reply-edits';
import type { Sources } from '../prompts/sources';
import { textFilesAmong } from '../prompts/text-files';
import { inWorkspace } from '../tools/workspace';
import type { StageContext } from '../stage';
import { type ReproduceResult, noTest, type TestBrief, type TestWriter } from './brief';
import { testerPrompt } from './prompt';

const LONGEST_REMARK = 800;
const NO_TEST = /^\W*NO TEST\W*/m;
const NOT_KEPT = 'It is no test file, so it is undone when you finish.';

const State = z.object({ commit: z.string(), hasUsedTools: z.boolean() });

/** What a tester is asked for. */
interface TestTask extends Pick<TestBrief, 'related' | 'tryTest'> {
  label: string;
  prompt(): ReturnType<typeof testerPrompt>;
  /** The reason, if its tries run out. */
  givingUp: string;
}

/** The tester's conversation. Whatever it changes, only test files are kept. */
class Tester {
  private hasUsedTools = false;
  private readonly read: Place[] = [];

  constructor(
    private readonly context: StageContext,
    private readonly workspace: Workspace,
    private readonly brief: TestTask,
  ) {}

  async run(): Promise<ReproduceResult> {
    const { context, workspace } = this;
    const { codebase, model, images } = context;
    const { prompt, code } = await this.brief.prompt();
    const files = worktreeFiles(workspace.folder, () => workspace.commit);
    const remarkOn = (paths: string[]) => {
      this.hasUsedTools ||= paths.length > 0;
      return paths.every(isTest) ? undefined : NOT_KEPT;
    };
    const result = await runLoop(context, {
      label: this.brief.label,
      prompt,
      images,
      tools: [
        ...lookupTools({ files, codebase, onShown: (place) => this.read.push(place) }, model.profile),
        ...writeTools({
          workspace,
          outline: (path, text) => codebase.outline(path, text),
          check: () => undefined,
          remarkOn,
        }),
        ...commandTools(context, { workspace, keepsChanges: true, remarkOn }),
      ],
      judge: (turn) => this.judge(turn, [...code.shown, ...this.read]),
      state: {
        save: () => ({ commit: workspace.commit, hasUsedTools: this.hasUsedTools }),
        restore: (saved) => {
          const { commit, hasUsedTools } = State.parse(saved);
          this.hasUsedTools = hasUsedTools;
          return workspace.goTo(commit);
        },
      },
    });
    return 'value' in result ? result.value : noTest(this.brief.givingUp);
  }

  private async judge(turn: Turn, shown: Place[]): Promise<ReplyCheck<ReproduceResult>> {
    const { context, workspace } = this;
    const miss = this.hasUsedTools ? undefined : await this.applyReply(turn, shown);
    if (miss) return { feedback: `${miss}\n\n${NOTHING_KEPT}`, summary: miss };

    const changed = await workspace.changedPaths();
    const paths = await textFilesAmong(
      context.root,
      [workspace.start, workspace.commit],
      changed.filter(isTest),
    );
    const others = changed.filter((path) => !paths.includes(path));
    await workspace.undo(others);
    if (NO_TEST.test(turn.reply) && (paths.length === 0 || this.hasUsedTools))
      return {
        value: noTest(`The tester saw no way to test it: ${turn.reply.replace(NO_TEST, '').slice(0, 300)}`),
      };
    const undone = others.length > 0 ? ` Only test files are kept, so ${listed(others)} is as it was.` : '';
    if (paths.length === 0)
      return { feedback: `You have added no test.${undone}`, summary: 'It added no test.' };

    const commit = await workspace.squash('Add a test that shows the issue');
    const remark = this.hasUsedTools ? shorten(redact(turn.reply).trim(), LONGEST_REMARK) : undefined;
    const tried = await this.brief.tryTest(commit, paths, remark);
    if (typeof tried !== 'string') return { value: tried };
    await workspace.goTo(this.hasUsedTools ? workspace.commit : workspace.start);
    const status = this.hasUsedTools ? `Your test is still there: correct it.${undone}` : NOTHING_KEPT;
    return { feedback: `${tried}\n\n${status}`, summary: tried };
  }

  /** Returns what was wrong with the edits that the reply contains as text, if anything. */
  private async applyReply(turn: Turn, shown: Place[]): Promise<string | undefined> {
    const { related } = this.brief;
    const apply = (allowed: string[]) => applyReplyEdits(this.context, turn, { allowed, ignored: [], shown });
    // The tester chooses its own files, so the first pass only learns which they are.
    let result = await apply(related);
    if (result.kind === 'outside-plan' && result.paths.every(isTest))
      result = await apply([...related, ...result.paths]);
    if (result.kind === 'applied') await this.workspace.record(result.paths);
    if (result.kind === 'outside-plan')
      return `Write only test files, not ${listed(result.paths.filter((path) => !isTest(path)))}.`;
    return result.kind === 'refused' ? result.feedback : undefined;
  }
}

export const writeTests = (context: StageContext, sources: Sources, task: TestTask) =>
  inWorkspace(context, sources.commit, (workspace) => new Tester(context, workspace, task).run());

export const testByModel: TestWriter = (context, sources, brief) =>
  writeTests(context, sources, {
    ...brief,
    label: 'Writing a test',
    prompt: () => testerPrompt(context, sources, brief),
    givingUp: 'The tester wrote no test that fails for the issue’s reason.',
  });
