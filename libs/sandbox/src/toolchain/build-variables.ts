import { delimiter, isAbsolute } from 'node:path';
import { pickLike, type Variables } from '../environment.ts';
import { isWithinAny } from '../view/paths.ts';
import { isOneRepos, PATH_IN_TEXT } from './checkout.ts';
import type { Part, Site } from './part.ts';

/** Which version of a tool runs, and how it builds. */
const SETTINGS = [
  /^(RUSTUP_TOOLCHAIN|(PYENV|RBENV)_VERSION|MISE_ENV|VOLTA_FEATURE_PNPM|CONDA_DEFAULT_ENV)$/,
  /^(ASDF|MISE)_(?!INSTALL_)\w+_VERSION$/,
  /^(CC|CXX|FC|AR|(C|CXX|CPP|LD|F|ARCH)FLAGS|MACOSX_DEPLOYMENT_TARGET|CMAKE_GENERATOR)$/,
  /^(NODE_OPTIONS|PYTHON(UTF8|HASHSEED|DONTWRITEBYTECODE|UNBUFFERED))$/,
  /^(GO(FLAGS|TOOLCHAIN|EXPERIMENT)|CGO_(ENABLED|\w+FLAGS)|RUST(DOC)?FLAGS|RUST_MIN_STACK)$/,
  /^((JAVA|MAVEN|GRADLE)_OPTS|JAVA_TOOL_OPTIONS)$/,
];

/** Each is a path, or a list of them. */
const PLACES = [
  /^(VIRTUAL_ENV|CONDA_PREFIX|PYTHONPATH|NODE_PATH|CLASSPATH|PERL5LIB|RUBYLIB|GEM_(HOME|PATH))$/,
  /^((LD_|DYLD_(FALLBACK_)?)?LIBRARY_PATH|CPATH|(C|CPLUS)_INCLUDE_PATH)$/,
  /^(PKG_CONFIG_PATH|CMAKE_PREFIX_PATH|OPENSSL_DIR|LIBCLANG_PATH|PROTOC)$/,
  /^(ANDROID_(HOME|SDK_ROOT|NDK_HOME)|CHROME_BIN|PUPPETEER_EXECUTABLE_PATH)$/,
];

const VALUE = /(?:"[^"]*"|\S)+/.source;

/** A debugger or a tracer that was attached to Bloom itself, and a password given as a flag. */
const UNWANTED_FLAGS = new RegExp(
  [
    `(?:-r|--require|--import|--(?:experimental-)?loader)[= ]+${VALUE}`,
    `(?:--inspect|-javaagent:|-agentlib:)\\S*`,
    `-D[\\w.-]*(?:password|passphrase|token|secret|key)=${VALUE}`,
  ]
    .map((flag) => `(?<!\\S)${flag}\\s*`)
    .join('|'),
  'gi',
);

/** The variables of the owner's shell that builds depend on, and that hold no secret. */
export function buildVariables({ host, checkout, cwd, granted, isOperators }: Site): Part {
  if (!isOperators) return {};
  const variables: Variables = {};
  const read: string[] = [];
  for (const [name, given] of Object.entries(pickLike(host.shell, SETTINGS))) {
    const flags = /_OPT(ION)?S$/.test(name) ? given.replace(UNWANTED_FLAGS, '').trim() : given;
    if (!flags) continue;
    const value = (variables[name] = checkout.relocate(flags));
    read.push(...(value.match(PATH_IN_TEXT) ?? []));
  }
  const isForeign = (path: string) =>
    isAbsolute(path) && !isWithinAny(path, [cwd, ...granted]) && isOneRepos(path, host);
  for (const [name, list] of Object.entries(pickLike(host.shell, PLACES))) {
    const paths = checkout
      .relocate(list)
      .split(delimiter)
      .filter((path) => !isForeign(path));
    if (paths.length > 0) variables[name] = paths.join(delimiter);
    read.push(...paths.filter((path) => isAbsolute(path)));
  }
  return { variables, read };
}
