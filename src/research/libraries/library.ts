import { readFile, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { isSecretFile } from '../../domain/redact';
import { WebAddress } from '../../domain/research';

/** A dependency at the version in use. */
export interface Library {
  name: string;
  /** Absent when it is declared but not installed. */
  version?: string;
  /** `owner/name` on GitHub. */
  repository?: string;
  documentation?: string;
  changelog?: string;
  /** Its name is never sent anywhere. */
  isPrivate?: boolean;
  /** Its README, changelog and the like. */
  prose: Document[];
  /** Its types, or failing those its source. */
  declarations: Document[];
}

export interface Document {
  name: string;
  read(): Promise<string>;
}

/** Listing one is cheap; only those that an issue names are opened. */
export interface Dependency {
  name: string;
  /** What code calls it when it imports it. */
  modules: string[];
  open(): Promise<Library | undefined>;
}

/** `folders` are those of the files at hand and all above them, the nearest first, as full paths. */
export type Ecosystem = (folders: string[]) => Promise<Dependency[]>;

const LARGEST_FILE_BYTES = 600_000;
const MAX_DECLARATIONS = 40;

/** Empty for a file that is missing, huge or secret, or that a link leads out of `folder` to. */
export async function readInside(folder: string, name: string): Promise<string> {
  try {
    const [inside, file] = await Promise.all([realpath(folder), realpath(path.join(folder, name))]);
    if (!file.startsWith(inside + path.sep) || isSecretFile(file.replaceAll(path.sep, '/'))) return '';
    const facts = await stat(file);
    return facts.isFile() && facts.size <= LARGEST_FILE_BYTES
      ? new TextDecoder().decode(await readFile(file))
      : '';
  } catch {
    return '';
  }
}

export const documentsIn = (folder: string, names: string[]): Document[] =>
  names.map((name) => ({ name, read: () => readInside(folder, name) }));

export const PROSE = /^(readme|change(s|log)|history|news|migrat\w+|upgrad\w+)(\.(md|markdown|rst|txt))?$/i;

export const shallowFirst = (names: string[]) =>
  names.toSorted((a, b) => a.split('/').length - b.split('/').length).slice(0, MAX_DECLARATIONS);

export const webAddress = (text: string | undefined) => WebAddress.safeParse(text).data;

/** The first of these addresses that names a repository on GitHub, as `owner/name`. */
export function githubRepository(...addresses: (string | undefined)[]): string | undefined {
  const pattern =
    /(?:^github:|(?:^|[/@])github\.com[/:])(?!sponsors\/)([\w-]+\/\w[\w.-]*?)(?:\.git)?(?:[/#?]|$)/;
  return addresses.map((address) => pattern.exec(address ?? '')?.[1]).find(Boolean);
}
