// The licences of everything that a package holds of other people's work.
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';

export const NOTICES_FILE = 'ThirdPartyNotices.txt';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await readFile(path.join(folder, 'package.json'), 'utf8'));
  const files = (await readdir(folder, { withFileTypes: true })).filter(
    (entry) => entry.isFile() && /^(licen[cs]e|copying|notice|third.?party)/i.test(entry.name),
  );
  const texts = await Promise.all(files.map((file) => readFile(path.join(folder, file.name), 'utf8')));
  return [`${name} ${version} (${license ?? 'see below'})`, ...texts.map((text) => text.trim())].join('\n\n');
}

/** `sources` are the files and folders that went into the package. */
export async function noticesFor(sources) {
  const folders = new Set(
    sources.flatMap((file) => PACKAGE_FOLDER.exec(file.replaceAll('\\', '/'))?.[0] ?? []),
  );
  const notices = new Set(await Promise.all([...folders].map(noticeOf)));
  const heading = 'Fixwright includes the following packages, each under its own licence.';
  return `${[heading, ...[...notices].sort()].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
