import { createBirpc } from 'birpc';
import type { JobAction } from '../src/domain/job/action';
import {
  METHODS,
  Reply,
  Showing,
  ShownActivity,
  type HostEnd,
  type Method,
  type PanelEnd,
  type ParametersOf,
  type ResultOf,
} from '../src/protocol/panel';
import { problemOf, ProblemError, type Problem } from '../src/domain/problem';
import type { Activity } from '../src/protocol/job-view';
import { vscode } from './vscode';

class Received {
  showing = $state.raw<Showing>();
  activity = $state.raw<Activity>();
  /** Why the user's last request failed. */
  problem = $state.raw<Problem>();
}
export const received = new Received();

// Nobody waits for an answer to `show`, so an error there would leave the page blank.
const UNREADABLE: Showing = {
  visit: '',
  screen: { kind: 'unavailable', message: 'The panel cannot read this screen. Reload the window.' },
};

const host = createBirpc<HostEnd, PanelEnd>(
  {
    show(message) {
      const showing = Showing.catch(UNREADABLE).parse(message);
      if (showing.visit !== received.showing?.visit) received.problem = undefined;
      received.showing = showing;
    },
    activity(message) {
      received.activity = ShownActivity.parse(message);
    },
  },
  {
    post: (message) => vscode.postMessage(message),
    on: (receive) => window.addEventListener('message', (event) => receive(event.data)),
    eventNames: ['ready'],
    // A request may wait on a dialog or a download.
    timeout: -1,
  },
);

export const announceReady = () => void host.ready();

export async function call<Name extends Method>(method: Name, parameters: ParametersOf<Name>) {
  const reply = Reply.parse(await host.call(received.showing?.visit, method, $state.snapshot(parameters)));
  if (reply.problem) throw new ProblemError(reply.problem);
  return METHODS[method].result.parse(reply.result) as ResultOf<Name>;
}

/** Makes a request for the user, shows its problem if it has one, and says whether it worked. */
export async function send<Name extends Method>(method: Name, parameters: ParametersOf<Name>) {
  received.problem = undefined;
  try {
    await call(method, parameters);
    return true;
  } catch (error) {
    received.problem = problemOf(error);
    return false;
  }
}

/** The same for a request with a result, which is absent if it had a problem. */
export function ask<Name extends Method>(method: Name, parameters: ParametersOf<Name>) {
  received.problem = undefined;
  return call(method, parameters).catch((error: unknown) => void (received.problem = problemOf(error)));
}

/** Files and branches may have changed while the focus was elsewhere. It fails only if the screen has just changed. */
export const refresh = () => call('refresh', {}).catch(() => undefined);

export const act = (action: JobAction) => send('act', action);
