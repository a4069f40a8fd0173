import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const RULES = join(ROOT, 'libs/domain/src/index.ts');
const READ_MODELS = join(ROOT, 'services/projection/src/models');

const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);

/**
 * Gives a function from a type to a digest of the JSON that it allows. The names of types, comments,
 * `readonly` and the order of fields and of a union's members make no difference to it.
 */
export function shapesBy(checker) {
  const known = new Map();
  const parents = [];
  let cycles = 0;

  function describe(type) {
    if (type.isUnion()) return [...new Set(type.types.map(shapeOf))].sort().join('|');
    if (type.isIntersection() && !type.types.every(({ flags }) => flags & ts.TypeFlags.Object)) {
      return type.types.map(shapeOf).sort().join('&');
    }
    if (!(type.flags & ts.TypeFlags.StructuredType)) {
      return type.isLiteral() ? JSON.stringify(type.value) : checker.typeToString(type);
    }
    if (checker.isArrayType(type)) return `${shapeOf(checker.getTypeArguments(type)[0])}[]`;
    if (checker.isTupleType(type)) {
      return `[${checker.getTypeArguments(type).map(shapeOf)}]${type.target.elementFlags}`;
    }
    return `{${Object.entries(fieldsOf(type)).join(';')}}`;
  }

  function fieldsOf(type) {
    const named = checker.getPropertiesOfType(type).map((field) => {
      const mark = field.flags & ts.SymbolFlags.Optional ? '?' : '';
      return [field.name + mark, checker.getTypeOfSymbol(field)];
    });
    const indexed = checker
      .getIndexInfosOfType(type)
      .map((index) => [`[${checker.typeToString(index.keyType)}]`, index.type]);
    const fields = [...named, ...indexed].sort(([one], [other]) => (one < other ? -1 : 1));
    return Object.fromEntries(fields.map(([name, value]) => [name, shapeOf(value)]));
  }

  function shapeOf(type) {
    if (known.has(type)) return known.get(type);
    if (parents.includes(type)) {
      cycles += 1;
      return `${parents.length - parents.indexOf(type)} up`;
    }
    const cyclesBefore = cycles;
    parents.push(type);
    const shape = digest(describe(type));
    parents.pop();
    // The digest of a type in a cycle depends on where the walk came in, so it is not reused.
    if (cycles === cyclesBefore) known.set(type, shape);
    return shape;
  }

  return { shapeOf, fieldsOf };
}

/** `[kind, the type of its state]` for each of `rules.deciders`. */
function stateTypes(checker, file) {
  const member = (type, name) => checker.getTypeOfSymbol(type.getProperty(name));
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(file));
  const rules = checker.getTypeOfSymbol(exported.find(({ name }) => name === 'rules'));
  const deciders = member(rules, 'deciders');
  return deciders.getProperties().map(({ name }) => {
    const [initialState] = member(member(deciders, name), 'initialState').getCallSignatures();
    return [name, initialState.getReturnType()];
  });
}

/**
 * `[table, the type of a row]` for whatever a file hands to `rowOf`, `one` or `list`, which make the
 * read models' rows. The table is the key that the call stands under, or `other`.
 */
function viewTypes(checker, file) {
  const viewArguments = { rowOf: 3, one: 0, list: 0 };
  const found = [];
  function visit(node, table) {
    const called = ts.isCallExpression(node) && node.expression.getText(file);
    if (called && Object.hasOwn(viewArguments, called)) {
      const given = checker.getTypeAtLocation(node.arguments[viewArguments[called]]);
      const type = called === 'list' ? given.getNumberIndexType() : given;
      // `object` and type parameters only pass a view on, and its own type is found where it is made.
      if (type.flags & ts.TypeFlags.StructuredType) found.push([table ?? 'other', type]);
    }
    const key = ts.isPropertyAssignment(node) ? node.name.getText(file) : undefined;
    ts.forEachChild(node, (child) => visit(child, table ?? key));
  }
  visit(file);
  return found;
}

/** Digests by name: `state project.tasks` is a field of a state, and `view tasks` a table's rows. */
export function storedShapes() {
  const { compilerOptions } = JSON.parse(readFileSync(join(ROOT, 'tsconfig.base.json'), 'utf8'));
  const { options } = ts.parseJsonConfigFileContent(
    { compilerOptions, files: [RULES] },
    ts.sys,
    ROOT,
  );
  const models = ts.sys.readDirectory(READ_MODELS, ['.ts'], ['**/*.test.ts']);
  const program = ts.createProgram([RULES, ...models], options);
  const checker = program.getTypeChecker();
  const { shapeOf, fieldsOf } = shapesBy(checker);

  const shapes = {};
  for (const [kind, state] of stateTypes(checker, program.getSourceFile(RULES))) {
    // A union's own fields are only those that all its members have.
    if (state.isUnion()) shapes[`state ${kind}`] = shapeOf(state);
    for (const [field, shape] of Object.entries(fieldsOf(state))) {
      shapes[`state ${kind}.${field}`] = shape;
    }
  }
  const views = models.flatMap((name) => viewTypes(checker, program.getSourceFile(name)));
  for (const [table] of views) {
    const own = views.flatMap(([name, type]) => (name === table ? shapeOf(type) : []));
    shapes[`view ${table}`] = [...new Set(own)].sort().join(' ');
  }
  return Object.fromEntries(Object.entries(shapes).sort(([a], [b]) => (a < b ? -1 : 1)));
}
