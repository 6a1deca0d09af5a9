import type * as vscode from 'vscode';
import type { Project } from '../../app/project';
import type { Handlers, ParametersOf, Screen } from '../../protocol/panel';
import type { Drafts } from './drafts';
import type { PanelHost } from './host';
import type { Route } from './route';

/** One stay on one screen. Once it has ended, nothing that it asks for has any effect. */
export interface Visit {
  project: Project;
  host: PanelHost;
  drafts: Drafts;
  ended: AbortSignal;
  redraw(): void;
  /** Stores where a reload should come back to. */
  remember(route: Route): void;
  navigate(route: Route): void;
  /** Opens a file of the user's checkout. */
  open(place: ParametersOf<'open'>): Promise<void>;
  openBeside(file: vscode.Uri, line?: number): Promise<void>;
  /** Asks in a modal dialog, and gives the keyboard back to the panel. */
  confirm(question: string, detail: string, button: string): Promise<boolean>;
  close(): void;
}

/** The host's half of a screen: what it shows, and what its controls do. */
export interface Presenter {
  draw: () => Screen | Promise<Screen>;
  handlers: Handlers;
}
