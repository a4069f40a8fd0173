import type { TreeEntry } from '../repository/trees.ts';

/** Only these are ever read, so no key or `.env` file can be. The most telling come first. */
const WORTH_READING = [
  /^readme(\.(md|markdown|rst|txt|adoc))?$/i,
  /^(claude|agents)\.md$/i,
  /^(package\.json|deno\.jsonc?|pyproject\.toml|setup\.(py|cfg)|requirements\.txt|cargo\.toml|go\.mod|gemfile|composer\.json|mix\.exs|pom\.xml|build\.gradle(\.kts)?|package\.swift|pubspec\.yaml|[^/]+\.csproj|cmakelists\.txt|makefile|justfile|pnpm-workspace\.yaml)$/i,
  /^(\.github\/|docs\/)?contributing(\.(md|rst|txt))?$/i,
  /^(\.github\/workflows\/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci\/config\.yml|jenkinsfile)$/i,
];

/** What to read in the folder `prefix`, then in each folder above it, whose rules hold there too. */
export function readingList(
  entries: readonly TreeEntry[],
  prefix: string,
  names = WORTH_READING,
): TreeEntry[] {
  const files = entries.filter(({ mode }) => mode.startsWith('100'));
  const parts = prefix.split('/').slice(0, -1);
  const folders = [...parts.map((_, at) => `${parts.slice(0, at + 1).join('/')}/`).reverse(), ''];
  const found = folders.flatMap((folder) =>
    names.flatMap((name) =>
      files.filter(({ path }) => path.startsWith(folder) && name.test(path.slice(folder.length))),
    ),
  );
  return [...new Set(found)];
}
