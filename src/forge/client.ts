// What Fixwright needs of a forge. Each folder beside this file implements it for one.
import type { Check, PullRequest, PullRequestState, Review } from '../domain/delivery';
import type { ForgeRepository } from '../domain/forge';
import type { IncomingIssue } from '../domain/issues/incoming';
import type { IssueComment, Origin } from '../domain/issues/issue';
import type { Page } from './pages';
import type { ForgeServer } from './servers';

export type ListedIssue = IncomingIssue & { key: string; origin: Origin };

export interface IssueSearch {
  /** `#12` is that issue's number. */
  words: string[];
  labels: string[];
  assignee?: string | undefined;
}

export interface ForgeIssues {
  /** Open ones, newest first. A page may be empty while more remain. */
  page(repository: ForgeRepository, search: IssueSearch, page: number): Promise<Page<ListedIssue>>;
  /** Closed ones too, and the time to continue from. */
  changedSince(repository: ForgeRepository, since: string): Promise<{ issues: ListedIssue[]; since: string }>;
  /** Undefined if the number is a pull request's. */
  get(repository: ForgeRepository, number: number): Promise<ListedIssue | undefined>;
  comments(repository: ForgeRepository, number: number): Promise<IssueComment[]>;
}

export interface RepositoryFacts {
  /** Its name today, which an old remote may not have. */
  repository: ForgeRepository;
  defaultBranch: string;
  isReadOnly: boolean;
}

export interface ForgeRepositories {
  describe(remote: ForgeRepository): Promise<RepositoryFacts>;
  /** The user's fork, once it can be pushed to. It is made if they have none. */
  forkOf(home: ForgeRepository): Promise<ForgeRepository>;
}

/** A pull request as it is on the forge. */
export interface Pull {
  number: number;
  url: string;
  /** Without the mark of a draft. */
  title: string;
  body: string;
  draft: boolean;
  state: PullRequestState;
  /** Its newest commit. */
  head: string;
  /** The branch that it is for. */
  base: string;
}
export type PullText = Pick<Pull, 'title' | 'body' | 'draft'>;

/** From `branch` of `source`, which is `home` or a fork, into `base` of `home`. */
export interface Branches {
  home: ForgeRepository;
  source: ForgeRepository;
  branch: string;
  base: string;
}

export interface ForgePulls {
  longestDescription: number;
  /** Open or not. */
  find(branches: Branches): Promise<Pull | undefined>;
  get(pullRequest: PullRequest): Promise<Pull>;
  create(branches: Branches, text: PullText): Promise<Pull>;
  /** `draft` is its current value, which is kept. */
  reword(pullRequest: PullRequest, text: PullText & { base?: string }): Promise<Pull>;
}

export interface Comment {
  /** Stays the same from one reading to the next. */
  id: string;
  author: string;
  isCollaborator: boolean;
  text: string;
  /** What it answers. */
  thread?: Pick<Comment, 'text' | 'isCollaborator'> | undefined;
  path?: string | undefined;
  line?: number | undefined;
}

export interface CheckWithLog extends Check {
  id: string;
  /** What it says of its failure; and its log, where the forge has one and the token may read it. */
  details(): Promise<{ summary: string; log?: string | undefined }>;
}

export interface ForgeFeedback {
  /** Without those in resolved threads. */
  comments(pullRequest: PullRequest): Promise<Comment[]>;
  /** Approvals and requests for changes, oldest first. */
  reviews(pullRequest: PullRequest): Promise<Review[]>;
  checks(pullRequest: PullRequest, head: string): Promise<CheckWithLog[]>;
}

/** One server, as one user. Every failure is a `ProblemError`. */
export interface ForgeClient {
  server: ForgeServer;
  token: string | undefined;
  /** The account's name. */
  login(): Promise<string>;
  issues: ForgeIssues;
  repositories: ForgeRepositories;
  pulls: ForgePulls;
  feedback: ForgeFeedback;
}
