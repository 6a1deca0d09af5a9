import { mkdir, readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { parseJson, readIfThere, repositoryPath, type Invocation } from './reader';

const API = '.cmake/api/v1';
const Index = z.object({ reply: z.object({ 'codemodel-v2': z.object({ jsonFile: z.string() }) }) });
const Model = z.object({
  configurations: z.array(
    z.object({ name: z.string(), targets: z.array(z.object({ jsonFile: z.string() })) }),
  ),
});
const Paths = z.array(z.object({ path: z.string() })).default([]);
const Described = z.object({
  id: z.string(),
  name: z.string(),
  type: z.string(),
  sources: Paths,
  artifacts: Paths,
  dependencies: z.array(z.object({ id: z.string() })).default([]),
});

export interface Program {
  name: string;
  /** Absolute. */
  file: string;
  /** With those of the object libraries that it is made of. Relative to the repository. */
  sources: string[];
}

/** Has CMake describe its targets whenever it configures this folder. */
export async function askForTargets(build: string): Promise<void> {
  await mkdir(path.join(build, API, 'query'), { recursive: true });
  await writeFile(path.join(build, API, 'query', 'codemodel-v2'), '');
}

/** The executables of a configured build, in its first configuration. */
export async function programsIn(invocation: Invocation, build: string) {
  const replies = path.join(build, API, 'reply');
  const read = async (name = '') => parseJson(await readIfThere(path.join(replies, name)));
  const index = (await readdir(replies).catch(() => []))
    .filter((name) => name.startsWith('index-'))
    .sort()
    .at(-1);
  const model = Model.safeParse(
    await read(Index.safeParse(await read(index)).data?.reply['codemodel-v2'].jsonFile),
  );
  const [first] = model.data?.configurations ?? [];
  const described = await Promise.all((first?.targets ?? []).map(({ jsonFile }) => read(jsonFile)));
  const targets = described.flatMap((one) => Described.safeParse(one).data ?? []);
  const objects = new Map(
    targets.filter(({ type }) => type === 'OBJECT_LIBRARY').map(({ id, sources }) => [id, sources]),
  );
  const programs = targets
    .filter(({ type }) => type === 'EXECUTABLE')
    .map(({ name, artifacts, sources, dependencies }): Program => ({
      name,
      file: path.resolve(build, artifacts[0]?.path ?? name),
      sources: [...sources, ...dependencies.flatMap(({ id }) => objects.get(id) ?? [])].map((source) =>
        repositoryPath(invocation, source.path),
      ),
    }));
  return { programs, configuration: first?.name ?? '' };
}
