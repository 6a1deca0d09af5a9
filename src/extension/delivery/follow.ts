import * as vscode from 'vscode';
import { jobsWithPullRequests } from '../../app/jobs/read';
import { followPullRequest, isFollowed } from '../../app/delivery/follow';
import type { Project } from '../../app/project';
import { problemOf } from '../../domain/problem';
import type { Projects } from '../projects';

const EVERY_MILLISECONDS = 5 * 60_000;
/** Each takes four requests, which count towards the user's rate limit. */
const MOST_JOBS = 20;

/** The user did not ask for this refresh, so it shows no sign-in and its failure is only logged. */
export const followQuietly = (project: Project, jobId: string): Promise<unknown> =>
  followPullRequest(project, jobId, { signIn: 'silent', maxWaitSeconds: 0 }).catch((error: unknown) =>
    project.host.log(problemOf(error).message),
  );

/** Keeps the newest open pull requests current while the window is in use. */
export function followPullRequests(projects: Projects): vscode.Disposable {
  async function look(): Promise<void> {
    for (const project of vscode.window.state.focused ? projects.all() : []) {
      const jobs = jobsWithPullRequests(project).filter(isFollowed);
      for (const { id } of jobs.slice(0, MOST_JOBS)) await followQuietly(project, id);
    }
  }
  const timer = setInterval(() => void look(), EVERY_MILLISECONDS);
  return new vscode.Disposable(() => clearInterval(timer));
}
