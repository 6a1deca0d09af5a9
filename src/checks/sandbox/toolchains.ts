// Where toolchains keep their files in a user's home.
import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { findProgram } from '../../platform/find-program';

const names = (text: string) => text.trim().split(/\s+/);
const inCaches = (text: string) =>
  names(text).flatMap((name) => [`.cache/${name}`, `Library/Caches/${name}`]);

export const TOOLCHAINS = [
  ...names(`
    .nvm .fnm .volta .asdf .bun .deno .pyenv .rbenv .rvm .gem .rustup .cargo/bin .sdkman .jdks .dotnet go sdk
    .conda/envs .virtualenvs .local/bin .local/lib .local/pipx .m2/wrapper .config/go/env
  `),
  ...names('uv/python uv/tools mise fnm pnpm pipx virtualenvs hatch gem').map(
    (name) => `.local/share/${name}`,
  ),
  ...inCaches('pypoetry/virtualenvs ms-playwright puppeteer Cypress'),
];

export const CACHES = [
  ...names(`
    .npm .yarn/berry .bun/install/cache .local/share/pnpm/store Library/pnpm/store .cargo/registry .cargo/git
    go/pkg .m2/repository .gradle/caches .gradle/wrapper .nuget/packages
  `),
  ...inCaches('pip uv go-build yarn Yarn pnpm node node-gyp ccache sccache composer'),
];

/** They name mirrors, and some also contain the password for one. */
export const REGISTRY_SETTINGS = names(`
  .npmrc .yarnrc.yml .bunfig.toml .config/pip/pip.conf .pip/pip.conf .config/uv/uv.toml .cargo/config.toml
  .m2/settings.xml .gradle/gradle.properties .nuget/NuGet/NuGet.Config
`);

const VARIABLES = names(`
  JAVA_HOME GOROOT GOPATH RUSTUP_HOME CONDA_PREFIX DOTNET_ROOT
  NODE_EXTRA_CA_CERTS SSL_CERT_FILE REQUESTS_CA_BUNDLE
`);

/** The installation that a folder of programs belongs to, if its name tells. */
function installationOf(folder: string, home: string): string[] {
  // These also contain keys and other programs' data.
  const shared = ['.local', '.cargo'].map((name) => path.join(home, name));
  const packages = /^.*?\/node_modules(?=\/)/.exec(folder)?.[0];
  const around = packages ?? (path.basename(folder) === 'bin' ? path.dirname(folder) : undefined);
  return around === undefined || shared.includes(around) ? [] : [around];
}

/** The folders on a PATH, with the installation around each, and what the usual variables name. */
export function toolchainsOn(programs: string, home: string): string[] {
  const folders = [...programs.split(path.delimiter), path.dirname(process.execPath)];
  const installations = folders
    .filter((folder) => path.basename(folder) === 'bin')
    .flatMap((folder) => installationOf(folder, home));
  return [...folders, ...installations, ...VARIABLES.map((name) => process.env[name] ?? '')];
}

/** Where the links to programs in this folder lead, each with its installation. */
export async function programsLinkedIn(folder: string, home: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const links = entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => path.join(folder, name));
  const found = await Promise.all(
    links.map(async (link) => {
      if (!(await findProgram(link))) return [];
      const program = await realpath(link);
      return installationOf(path.dirname(program), home)[0] ?? program;
    }),
  );
  return [...new Set(found.flat())];
}
