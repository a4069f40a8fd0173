import { readFileSync } from 'node:fs';
import { ProjectSettings } from '@bloom/contracts';
import { readEnvironment, VARIABLE_NAMES } from '@bloom/settings';
import ts from 'typescript';
import { code, page, table } from './markdown.ts';

const CONFIG = 'settings/src/config/schema';
const VARIABLES = [
  ...['environment', 'access', 'bounds', 'nats', 'telemetry', 'upkeep'].map(
    (name) => `settings/src/${name}`,
  ),
  'contracts/src/channels',
];

function parse(file: string) {
  const text = readFileSync(new URL(`../../../libs/${file}.ts`, import.meta.url), 'utf8');
  return ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
}

/** Outermost first. */
function find(node, test) {
  const found = test(node) ? [node] : [];
  ts.forEachChild(node, (child) => void found.push(...find(child, test)));
  return found;
}

function meaningOf(name: string, property) {
  const comment = property && ts.getJSDocCommentsAndTags(property).at(-1)?.comment;
  if (!comment) throw new Error(`Give ${name} a /** comment */ that says what it means`);
  return comment;
}

function keysOf(schema: string) {
  const isIt = (node) => ts.isVariableDeclaration(node) && node.name.text === schema;
  const [shape] = find(find(parse(CONFIG), isIt)[0], ts.isObjectLiteralExpression);
  return shape.properties
    .filter(ts.isPropertyAssignment)
    .map((property) => [property.name.text, meaningOf(property.name.text, property)]);
}

const show = (value) => (['string', 'number', 'boolean'].includes(typeof value) ? code(value) : '');

function topKeys() {
  // The default of `timezone` depends on the machine, so its comment gives it.
  const defaults = { ...ProjectSettings.parse({}), timezone: undefined };
  const camel = (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return [...keysOf('ConfigFile'), ...keysOf('settingKeys')].map(([key, meaning]) => [
    code(key),
    show(defaults[camel(key)]),
    meaning,
  ]);
}

function variables() {
  const properties = VARIABLES.flatMap((file) => find(parse(file), ts.isPropertyAssignment));
  const defaults = readEnvironment({});
  return VARIABLE_NAMES.map((name) => {
    const property = properties.find((each) => each.name.text === name);
    const meaning = meaningOf(name, property);
    return [
      code(name),
      /the default is|\(the default/i.test(meaning) ? '' : show(defaults[name]),
      meaning,
    ];
  });
}

const section = (title: string, schema: string) => [
  `## ${title}`,
  table(
    ['Key', 'Meaning'],
    keysOf(schema).map(([key, meaning]) => [code(key), meaning]),
  ),
];

export const settingsPage = () =>
  page(
    'the comments in libs/settings',
    '# Settings',
    '[Running Bloom](../running.md#settings) says which file to put a key in, and how to change a running project.',
    '## Keys',
    table(['Key', 'Default', 'Meaning'], topKeys()),
    ...section('An entry of `repos`', 'RepoEntry'),
    ...section('An entry of `agents`', 'AgentEntry'),
    ...section('`grants`', 'GrantsEntry'),
    ...section('An entry of `prices`', 'PriceEntry'),
    '## Variables',
    'Bloom reads these as it starts, so restart it after a change. An empty variable counts as unset.',
    table(['Variable', 'Default', 'Meaning'], variables()),
  );
