import path from 'node:path';
import * as vscode from 'vscode';
import { continuesUnattended } from '../app/schedules/advance';
import { startJob } from '../app/jobs/start';
import { openProject, type Host } from '../app/project';
import { redact } from '../domain/redact';
import { Models } from '../models/models';
import { homeFolder } from '../platform/folders';
import { answerInChat } from './chat/participant';
import type { Chat } from './chat/register';
import { callEditorTool } from './chat/tools';
import { chainCommands } from './commands/chains';
import { checkSetup } from './commands/check-setup';
import { fixCommands } from './commands/fix';
import { indexCommands } from './commands/indexing';
import { issueCommands } from './commands/issues';
import { jobCommands, showWorktree } from './commands/jobs';
import type { CommandName } from './commands/names';
import { scheduleCommands } from './commands/schedules';
import { trackerCommands } from './commands/tracker';
import { keepContextKeys } from './context-keys';
import { followPullRequests } from './delivery/follow';
import { deliverWhenVerified } from './delivery/unattended';
import { EditorAccess } from './forge-access';
import { guarded } from './guard';
import { registerHunkCommands } from './hunks/commands';
import { HunkReview } from './hunks/review';
import { EmbedderDownload } from './indexing/embedder';
import { warnWhenVectorsFail } from './indexing/notices';
import { showIndexStatus } from './indexing/status-bar';
import { keepIndexesCurrent } from './indexing/watcher';
import { logEvents } from './log';
import { editorProvider } from './models/editor-provider';
import { Keys } from './models/keys';
import { ModelPicker } from './models/picker';
import { ModelSetup } from './models/setup';
import { JobNotices } from './notices';
import type { PanelHost } from './panel/host';
import { Panel } from './panel/panel';
import { Projects } from './projects';
import { ChangeActions } from './proofs/actions';
import { MyChanges } from './proofs/my-changes';
import { showProofs } from './proofs/proofs';
import { followInterpreter } from './python-interpreter';
import { Remedies } from './remedies';
import { startScheduleTimers } from './schedules/timer';
import { ScheduleView } from './schedules/view';
import { openSettings, reportInvalidSettings, settingsOf, validSettings } from './settings';
import { Sidebar } from './sidebar/sidebar';
import { startStacks } from './stacks/stacks';
import { offerCodeActions } from './tracker/code-actions';
import { freshen } from './tracker/forge';
import { queueWithProgress } from './tracker/queue';

export interface Running {
  run(command: CommandName, argument: unknown): Promise<void>;
  chat: Chat;
  stop(): Promise<void>;
}

/** Creates the extension's parts and connects them. */
export function start(context: vscode.ExtensionContext): Running {
  const log = vscode.window.createOutputChannel('Fixwright', { log: true });
  const home = homeFolder();

  const keys = new Keys(context.secrets, context.globalState);
  const models = new Models({
    home,
    settings: validSettings,
    secret: (provider) => keys.get(provider),
    editor: editorProvider,
  });
  const picker = new ModelPicker(models, keys);
  const setup = new ModelSetup(models, keys, picker);
  const forge = new EditorAccess(context.secrets);
  const remedies = new Remedies(models, setup, keys, forge);
  const guard = guarded(remedies, log);

  const storage = (context.storageUri ?? context.globalStorageUri).fsPath;
  const hostFor = (folder?: string): Host => ({
    home,
    models,
    forge,
    settings: () => settingsOf(folder),
    indexFolder: ({ key }) => path.join(storage, 'index', key),
    log: (line) => log.info(redact(line)),
  });
  const projects = new Projects(async (folder) => {
    await followInterpreter(folder);
    return openProject(folder, hostFor(folder));
  });
  const embedder = new EmbedderDownload(models, projects);
  const sidebar = new Sidebar(projects);
  const schedules = new ScheduleView(projects);
  const hunks = new HunkReview(projects);
  const myChanges = new MyChanges(projects);

  const host: PanelHost = {
    projects,
    hunks,
    myChanges,
    async proveAgain(project) {
      await changeActions.prove(project, { again: true });
    },
    writeMissingTests: (project) => changeActions.writeTests(project, true),
    async startJob(project, issueId, hints, choices) {
      if (!(await setup.prepare(project))) return;
      await freshen(project, issueId);
      const job = await startJob(project, { issueId, hints, ...choices });
      panel.showJob(project, job.id);
    },
    queueIssues: (project, issueIds) => queueWithProgress(project, issueIds, setup),
    async applyRemedy(project, remedy, jobId) {
      await (jobId ? remedies.applyAndResume(project, remedy, jobId) : remedies.apply(remedy));
    },
    prepareModels: (project, choice) => setup.prepare(project, choice),
    firstModelChoices: () => setup.firstChoices(),
    pickStepModel: (...step) => picker.pickForStep(...step),
    pickModel: () => picker.pick('Model for This Job'),
    openWorktree: showWorktree,
  };
  const panel = new Panel(context, host);
  const changeActions: ChangeActions = new ChangeActions(host, panel);
  const stacks = startStacks(projects, panel);
  const notices = new JobNotices(panel, hunks, remedies);

  context.subscriptions.push(
    log,
    sidebar,
    hunks,
    registerHunkCommands(hunks, guard),
    panel,
    myChanges,
    ...showProofs(host, changeActions, guard),
    ...stacks.subscriptions,
    ...logEvents(projects, log),
    keepContextKeys(projects, myChanges),
    schedules,
    startScheduleTimers(projects),
    followPullRequests(projects),
    offerCodeActions(projects),
    showIndexStatus(projects),
    warnWhenVectorsFail(projects, context.globalState),
    keepIndexesCurrent(projects),
    reportInvalidSettings(),
    projects.onDidOpen((project) => {
      project.events.on(
        'stopped',
        (job) => void guard(() => continuesUnattended(project, job) || notices.announce(project, job)),
      );
      // A message with no button is cut off after one line.
      project.events.on('notice', (text) => void vscode.window.showWarningMessage(text, 'OK'));
      deliverWhenVerified(project, panel, guard);
      project.engine.serve();
    }),
  );

  const commands: Record<CommandName, (argument: unknown) => unknown> = {
    ...fixCommands(sidebar, panel, host),
    ...issueCommands(sidebar, panel),
    ...trackerCommands(sidebar, panel, host),
    ...scheduleCommands(schedules, projects, setup),
    ...chainCommands(sidebar, panel, host),
    ...jobCommands(sidebar, projects),
    ...changeActions.commands(),
    ...stacks.commands,
    ...indexCommands(projects, embedder),
    chooseModel: () => setup.chooseForAllRoles(),
    chooseRoleModel: () => setup.chooseForOneRole(),
    setKey: () => keys.askForAnyServer(),
    setForgeToken: () => forge.askForAnyServer().then(() => sidebar.refresh()),
    showMemory: () => projects.pick().then((project) => project && panel.open(project, { kind: 'memory' })),
    findRepositories: () => projects.scan(),
    openSettings: () => openSettings(),
    openManual: () =>
      vscode.commands.executeCommand(
        'markdown.showPreview',
        vscode.Uri.joinPath(context.extensionUri, 'dist', 'manual', 'README.md'),
      ),
    showLog: () => log.show(),
    checkSetup: () => checkSetup(hostFor(), projects, remedies),
  };

  return {
    run: (command, argument) => guard(() => commands[command](argument)),
    chat: { callTool: (...call) => callEditorTool(host, ...call), answer: answerInChat(host, changeActions) },
    // Closing a project marks its running job as interrupted, so that goes first.
    stop: () => projects.close().finally(() => models.close()),
  };
}
