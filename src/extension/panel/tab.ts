import { createBirpc, type BirpcReturn } from 'birpc';
import * as vscode from 'vscode';
import type { HostEnd, PanelEnd, Showing } from '../../protocol/panel';
import type { Activity } from '../../protocol/job-view';
import { pageOf } from './page';

/** The editor tab that holds the panel, and the connection to its page. */
export class Tab {
  closed = false;
  private page: BirpcReturn<PanelEnd, HostEnd> | undefined;

  constructor(
    private readonly view: vscode.WebviewPanel,
    private readonly extension: vscode.Uri,
  ) {
    view.iconPath = vscode.Uri.joinPath(extension, 'media', 'icon.png');
    view.onDidDispose(() => (this.closed = true));
  }

  get visible(): boolean {
    return this.view.visible;
  }

  /** Loads the page, whose requests go to `hostEnd`. */
  serve(hostEnd: HostEnd): void {
    const { webview } = this.view;
    const bundles = vscode.Uri.joinPath(this.extension, 'dist');
    this.page = createBirpc<PanelEnd, HostEnd>(hostEnd, {
      // A request may close the tab before it is answered.
      post: (message: unknown) => this.closed || webview.postMessage(message),
      on: (receive) => webview.onDidReceiveMessage(receive),
      eventNames: ['show', 'activity'],
    });
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [bundles] };
    webview.html = pageOf(webview, bundles);
  }

  show(showing: Showing): void {
    void this.page?.show(showing);
  }

  stream(activity: Activity): void {
    void this.page?.activity(activity);
  }

  /** Opens a file where it does not cover the panel. */
  async openBeside(file: vscode.Uri, line: number | undefined): Promise<void> {
    const { One, Two } = vscode.ViewColumn;
    await vscode.commands.executeCommand('vscode.open', file, {
      viewColumn: this.view.viewColumn === One ? Two : One,
      selection: line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0),
    } satisfies vscode.TextDocumentShowOptions);
  }

  reveal(): void {
    this.view.reveal();
  }

  close(): void {
    this.view.dispose();
  }
}
