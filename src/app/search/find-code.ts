import type { SearchRequest, SearchResult } from '../../domain/codebase';
import { checkIssue } from '../tracker/issues';
import { cleanReport } from '../../stages/intake/clean';
import type { Project } from '../project';

/** Locates with no chat model, on the files as they are now. */
export async function findCode(
  { codebase }: Pick<Project, 'codebase'>,
  request: SearchRequest,
): Promise<SearchResult> {
  checkIssue({ title: request.text, body: '' });
  await codebase.update();
  return codebase.search({ ...request, withMatches: true, text: cleanReport(request.text).text });
}
