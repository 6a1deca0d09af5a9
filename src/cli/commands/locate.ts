import { findCode } from '../../app/search/find-code';
import type { SearchResult } from '../../domain/codebase';
import type { ModelName } from '../../domain/model';
import { withCodebase } from '../codebase';
import { prepareModel } from '../downloads';
import { chooseFirstModel } from '../first-model';
import type { CommonOptions } from '../host';
import { ownFile, readIssue } from '../read-issue';
import type { Result } from '../result';
import { lines, say } from '../terminal';

interface Options extends CommonOptions {
  issue: string;
  top: number;
  rerank?: boolean;
  model?: ModelName;
}

const WEAK_EVIDENCE = 35;

function describe({ files, context, matches }: SearchResult): string[] {
  if (files.length === 0)
    return ['No code matches this issue. Name a file, a function or an error message in it.'];
  return files.flatMap(({ path, reasons }, index) => {
    const ranges = context.filter((place) => place.path === path).sort((a, b) => a.start - b.start);
    const match = matches?.find((found) => found.path === path);
    const where =
      ranges.length > 0
        ? `  lines ${ranges.map(({ start, end }) => `${start}-${end}`).join(', ')}`
        : match
          ? `  line ${match.line}`
          : '';
    return [`${String(index + 1).padStart(2)}. ${path}${where}`, `    ${reasons.join('; ')}`];
  });
}

export async function locate(options: Options): Promise<Result> {
  const text = await readIssue(options.issue);
  return withCodebase(options, async (opened) => {
    const { codebase, root, host } = opened;
    const request = { text, top: options.top, dropped: await ownFile(options.issue, root) };
    if (options.embedder && options.embedder !== 'none')
      await codebase.update().then(() => codebase.vectorsReady());
    let found: SearchResult;
    if (options.rerank) {
      if (!options.model && !host.settings().roles.planner) await chooseFirstModel(host, false);
      const name = options.model ?? host.settings().roles.planner ?? (await host.models.defaultModel());
      const model = await host.models.open(await prepareModel(host, name, false));
      found = await (await import('../../app/search/rerank-code')).rerankCode(opened, model, request, say);
    } else found = await findCode(opened, request);
    if (found.files.length > 0 && found.evidence.confidence < WEAK_EVIDENCE && !options.rerank)
      say(
        'Little in the issue points to code. Name a file, a function or an error message, or try --rerank.',
      );
    return { json: { files: found.files, context: found.context }, text: lines(describe(found)) };
  });
}
