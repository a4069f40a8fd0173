// Which files are tests, or decide what tests do, by the conventions of the usual languages.
import { posix } from 'node:path';

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

const TEST_FOLDER = anyOf(
  /(^|\/)([Tt]ests?|[Ss]pecs?|e2e|cypress|testdata|step_definitions)\//,
  /(^|\/)(__(tests|snapshots|image_snapshots|mocks|fixtures)__|[^/]+-snapshots)\//,
  /(^|\/)((unit|integration|functional|acceptance)[_-]tests?|[^/]*[a-z.]Tests?)\//,
);
const TEST_NAME = anyOf(
  /[._-](test|spec|tests|unittest|cy|e2e|test-d|SUITE)\.\w+$/,
  /^(tests?|run[_-]?tests?)(\.\w+)?$|^test_/,
  /(\w(Tests?|Spec|Suite)|[a-z]IT)\.(java|kt|scala|groovy|cs|fs|vb|swift|m|php|hs|cpp)$/,
  /\.(snap|snapshot|ambr|golden|bats|feature|robot|phpt|t|tftest\.hcl|Tests\.ps1)$/,
  /\.(approved|verified)\.\w+$/,
);
/** Names that the helpers and data of tests often have, and a product's own code sometimes. */
const PERHAPS_TEST = anyOf(
  /(^|\/)(testing|fixtures?|snapshots|mocks|goldens?|expected)\//,
  /(^|\/)(test|spec)[_-]?([uU]tils?|[hH]elpers?|[sS]etup|[sS]upport|[dD]ata)\b/,
  /\.(fixtures?|mocks?|expected)(\.\w+)?$/,
);
/** A specification of an interface, and a class of the product's such as `PodSpec`. */
const NO_TEST = /(^|\/)specs?\/[^/]+\.(ya?ml|json|proto)$|(^|\/)src\/main\//;

const SETTINGS_NAME = anyOf(
  /^(vitest|vite|jest|playwright|cypress|karma|ava|wdio|web-test-runner)\.(config|conf|workspace|projects|setup)\b/,
  /^(\.(mocharc|taprc|nycrc|c8rc)(\.\w+)?|jasmine\.json|setupTests\.\w+|bunfig\.toml)$/,
  /^(conftest\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc)$/,
  // Python loads these in place of the real ones, or before them.
  /^(pytest|unittest|sitecustomize|usercustomize)\.py$/,
  /^(\.rspec|phpunit(\.dist)?\.xml(\.dist)?|nextest\.toml|dart_test\.yaml|testng\.xml)$/,
  /^(.+\.runsettings|junit-platform\.properties|maven\.config|turbo\.json|nx\.json)$/,
);
/** The keys of a `package.json` that hold a test runner's settings. */
export const SETTINGS_KEYS = ['jest', 'vitest', 'mocha', 'ava', 'tap', 'nyc', 'c8'];

/** The work's code needs the work's dependencies, wherever they are listed. */
const DEPENDENCIES = anyOf(
  /(^|\/)(node_modules|vendor|third_party)\//,
  /(^|\/)([^/]*requirements[^/]*\.(txt|in)|requirements\/[^/]+|[^/]+[.-]lock(\.json|\.yaml|b)?)$/,
  /(^|\/)(go\.(mod|sum)|Gemfile|Pipfile|npm-shrinkwrap\.json|[^/]+\.(cs|fs|vb)proj)$/,
);
const PROSE = /\.(md|rst|adoc)$/;
const DATA_FOLDER = /(fixtures?|testdata|snapshots?|goldens?|expected)(__)?\//;

export type Kind = 'test' | 'settings' | 'perhaps';

export function kindOf(path: string): Kind | undefined {
  const name = posix.basename(path);
  if (DEPENDENCIES.test(path) || NO_TEST.test(path)) return;
  if (PROSE.test(name) && !DATA_FOLDER.test(path)) return;
  if (SETTINGS_NAME.test(name)) return 'settings';
  if (path.startsWith('.github/workflows/')) return;
  if (TEST_FOLDER.test(path) || TEST_NAME.test(name)) return 'test';
  return PERHAPS_TEST.test(path) ? 'perhaps' : undefined;
}

/** With one of these, a new test can keep the others from running or from failing. */
export const STOPS_OTHER_TESTS = anyOf(
  /\.only\b|\bonly: *true|\bf(it|describe|context)\b|:focus\b|\bfocus: *true/,
  /\b(TestMain|at_?exit|load_tests)\b|\bpytest_\w+\(/,
  /\b(process|os|sys|System|Environment)(\.|::)_?[eE]xit(\(|Code *=)|\bexit[ (!]+0/,
);

/** By program: the files that it takes its tasks from. */
export const TASK_FILES = new Map([
  ['make', /(^|\/)(GNUm|[Mm])akefile$/],
  ['gmake', /(^|\/)(GNUm|[Mm])akefile$/],
  ['just', /(^|\/)\.?[Jj]ustfile$/],
  ['task', /(^|\/)[Tt]askfile(\.dist)?\.ya?ml$/],
  ['rake', /(^|\/)Rakefile$/],
  ['tox', /(^|\/)tox\.ini$/],
]);

const SOURCE_WITH_TESTS = /\.(rs|zig)$/;

const tables = (names: string) =>
  new RegExp(String.raw`^\[+(${names})\b.*\n?(?:(?!\[+[\w.:" -]+\]+\s*$).*\n?)*`, 'gm');

/**
 * Files that hold tests or their settings beside something that must stay the work's, such as
 * dependencies or the code itself. Each pattern finds the parts that are about tests.
 */
const MIXED_FILES: [name: RegExp, parts: RegExp][] = [
  [/\.rs$/, /^#\[cfg\(test\)\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?mod \w+(?:;|\s*\{[^]*?^\})\n?/gm],
  [/\.zig$/, /^test\b.*\{\n[^]*?^\}\n?/gm],
  [/^pyproject\.toml$/, tables(String.raw`tool\.(pytest|tox|coverage|poe|pdm\.scripts)`)],
  [/^setup\.cfg$/, tables('tool:pytest|tox|testenv|coverage')],
  [/^Cargo\.toml$/, /^(?:autotests|test|doctest|harness) *= *false.*\n?/gm],
  [/^\.npmrc$/, /^(?:script-shell|node-options|if-present) *=.*\n?/gm],
  [/^(composer|deno)\.jsonc?$/, /^(\s*)"(?:scripts|tasks|test)": *\{[^]*?^\1\}/gm],
  [/^CMakeLists\.txt$/, /^\s*(?:enable_testing|add_test|set_tests_properties) *\([^)]*\)\n?/gim],
  [/^build\.gradle(\.kts)?$/, /^(?:tasks\b.*[tT]est\b|test\b)(?:.*\{\n[^]*?^\}|.*)\n?/gm],
  [
    /^pom\.xml$/,
    /<plugin>(?:(?!<\/plugin>)[^]){0,300}maven-(?:surefire|failsafe)-plugin[^]*?<\/plugin>|<(skip(?:Tests|ITs)|maven\.test\.[\w.]+)>.*?<\/\1>/g,
  ],
];

export function partsOf(path: string): RegExp | undefined {
  if (SOURCE_WITH_TESTS.test(path) && kindOf(path) === 'test') return;
  return MIXED_FILES.find(([name]) => name.test(posix.basename(path)))?.[1];
}

/** The work's text with the base's parts in place of its own. Undefined where they are the same. */
export function restoreParts(path: string, parts: RegExp, base: string, work: string) {
  const plain = (text: string) => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const restored = withParts(path, parts, plain(base), plain(work))?.replace(/\n*$/, '\n');
  return work.includes('\r\n') ? restored?.replaceAll('\n', '\r\n') : restored;
}

function withParts(path: string, parts: RegExp, base: string, work: string): string | undefined {
  const [old, changed] = [base.match(parts) ?? [], work.match(parts) ?? []];
  const joined = (found: string[]) => found.map((part) => part.trim()).join('\n\n');
  if (joined(old) === joined(changed)) return;
  // Where the source had no tests, the work has only added some.
  if (old.length === 0 && SOURCE_WITH_TESTS.test(path)) return;
  if (changed.length >= old.length) {
    const left = [...old];
    return work.replace(parts, () => left.shift() ?? '');
  }
  // A part that the work removed goes at the end, where the format allows that.
  if (/\.(xml|jsonc?)$|Cargo\.toml$/.test(path)) return base;
  return `${work.replace(parts, '').trimEnd()}\n\n${joined(old)}`;
}
