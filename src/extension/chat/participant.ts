import * as vscode from 'vscode';
import { findOrCreateIssue, newestJob } from '../../app/tracker/issues';
import type { Project } from '../../app/project';
import { draftFromText, type Hint } from '../../domain/issues/issue';
import { badInput, problemOf, ProblemError } from '../../domain/problem';
import { linesOf } from '../hints';
import type { PanelHost } from '../panel/host';
import { signalOf } from '../progress';
import { targetOf, type ChangeActions } from '../proofs/actions';
import { summaryOf } from '../proofs/test-items';
import { asMarkdown, quoted } from '../text';
import { issueNamedBy } from '../tracker/forge';
import type { Chat } from './register';

interface Turn {
  project: Project;
  request: vscode.ChatRequest;
  stream: vscode.ChatResponseStream;
  signal: AbortSignal;
}

const button = (title: string, command: string, project: Project, jobId?: string): vscode.Command => ({
  title,
  command: `fixwright.${command}`,
  arguments: [targetOf(project, jobId)],
});

function hintsOf({ projects }: PanelHost, { project, request }: Turn): Hint[] {
  return request.references.flatMap(({ value }): Hint[] => {
    const uri = value instanceof vscode.Location ? value.uri : value;
    const path = uri instanceof vscode.Uri && projects.relativePath(project, uri);
    if (!path) return [];
    return [
      value instanceof vscode.Location
        ? { kind: 'selection', path, ...linesOf(value.range) }
        : { kind: 'file', path },
    ];
  });
}

/** Sending a message again after a failed start does not make a second issue. */
const issueOf = async ({ project, request: { prompt } }: Turn) =>
  (await issueNamedBy(project, prompt)) ?? findOrCreateIssue(project, draftFromText(prompt));

async function fix(host: PanelHost, turn: Turn): Promise<void> {
  const { project, request, stream, signal } = turn;
  if (!request.prompt.trim()) throw badInput('Say what is wrong or wanted, or give an issue’s number.');
  const issue = (await host.prepareModels(project)) && !signal.aborted && (await issueOf(turn));
  const earlier = issue ? newestJob(project, issue.id) : undefined;
  stream.progress('Starting a job');
  if (issue) await host.startJob(project, issue.id, hintsOf(host, turn));
  const job = issue ? newestJob(project, issue.id) : undefined;
  if (!issue || !job || job.id === earlier?.id) {
    stream.markdown('No job was started.');
    return;
  }
  const title = quoted(issue.title);
  stream.markdown(
    asMarkdown(`Started a job for ${title}. Your files change only when you accept its change.`),
  );
  stream.button(button('Show Job', 'showProof', project, job.id));
}

async function prove({ myChanges }: PanelHost, actions: ChangeActions, turn: Turn): Promise<void> {
  const { project, request, stream, signal } = turn;
  const base = request.prompt.trim() || undefined;
  const onActivity = (label: string) => stream.progress(asMarkdown(label));
  if (!(await actions.prove(project, { base, signal, onActivity, quietly: true }))) {
    stream.markdown('No new proof was made.');
    return;
  }
  const problem = myChanges.stateOf(project)?.problem;
  if (problem) throw new ProblemError(problem);
  const result = await myChanges.resultOf(project);
  if (!result) return;
  const lines = summaryOf({ ...result, project }).map((line) =>
    line.startsWith(' ') ? `- ${asMarkdown(line)}` : `\n${asMarkdown(line)}\n`,
  );
  stream.markdown(lines.join('\n').trim());
  stream.button(button('Show Proof', 'showProof', project));
  if (result.proof.strength?.level === 'weak' && !result.isStale)
    stream.button(button('Write Missing Tests', 'writeMissingTests', project));
}

/** `@fixwright`. It asks the chat's model nothing. */
export const answerInChat =
  (host: PanelHost, actions: ChangeActions): Chat['answer'] =>
  async (request, stream, token) => {
    try {
      const project = await host.projects.pick();
      if (!project) return {};
      const turn = { project, request, stream, signal: signalOf(token) };
      await (request.command === 'prove' ? prove(host, actions, turn) : fix(host, turn));
      return {};
    } catch (error) {
      // The chat reads an error's message as Markdown too.
      return { errorDetails: { message: asMarkdown(problemOf(error).message) } };
    }
  };
