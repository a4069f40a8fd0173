import type { Redact } from '@bloom/sandbox';
import { tidySubfolder } from '../opening/subfolder.ts';
import type { Repository } from '../repository/repository.ts';
import { listTree } from '../repository/trees.ts';
import { quoteFiles } from '../reading/quoting.ts';
import { readingList } from '../reading/reading-list.ts';

const LIMITS = { file: 15_000, all: 80_000 };

/** The most telling come first, as the last may not fit. */
const ON_DESIGN = [
  /^(docs?\/)?(architecture|design)\.(md|markdown|rst|txt|adoc)$/i,
  /^readme(\.(md|markdown|rst|txt|adoc))?$/i,
  /^(claude|agents)\.md$/i,
  /^(\.github\/|docs?\/)?contributing(\.(md|rst|txt))?$/i,
  /^docs?\/[^/]+\.(md|markdown|rst|adoc)$/i,
  /^docs?\/.+\.(md|markdown|rst|adoc)$/i,
];

/** Read from the work's base, so that no change rewrites the rules that it is judged by. */
export async function readDesignDocs(
  repository: Repository,
  base: string,
  subfolder: string | undefined,
  redact: Redact,
) {
  const folder = tidySubfolder(subfolder);
  const files = readingList(await listTree(repository, base), folder && `${folder}/`, ON_DESIGN);
  const sections = await quoteFiles(repository, files, LIMITS, redact);
  return sections.join('\n\n') || 'The repo has no docs on its design.';
}
