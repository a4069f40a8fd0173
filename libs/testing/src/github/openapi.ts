import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Ajv } from 'ajv';

// The package's entry loads every edition of the description, which is hundreds of megabytes.
const FILE = '@octokit/openapi/generated/api.github.com.json';
const ajv = new Ajv({ strict: false, validateFormats: false, code: { optimize: false } });
const validators = new Map();
let description;
let routes;

function load() {
  description = JSON.parse(readFileSync(createRequire(import.meta.url).resolve(FILE), 'utf8'));
  routes = Object.entries(description.paths)
    .map(([path, methods]) => ({ parts: path.split('/'), methods }))
    // `/issues/comments` is not `/issues/{issue_number}`.
    .sort((one, other) => shape(one.parts).localeCompare(shape(other.parts)));
}

const shape = (parts) => parts.map((part) => (part.startsWith('{') ? 'b' : 'a')).join('');

const follow = (node) =>
  node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((at, name) => at[name], description)
    : node;

/**
 * OpenAPI's dialect as JSON Schema, in which a field that the description lacks is a fault. A
 * `partial` one requires nothing: the stand-in's replies hold only some of GitHub's fields.
 */
function toSchema(node, partial, closed = true) {
  if (node.$ref) {
    const id = `${node.$ref.split('/').pop()}-${partial}-${closed}`;
    if (!validators.has(id)) {
      validators.set(id, true);
      ajv.addSchema(toSchema(follow(node), partial, closed), id, undefined, false);
    }
    return { $ref: id };
  }
  const { type, minimum, maximum, maxLength, maxItems, minItems, properties, items, allOf } = node;
  const schema = { type, minimum, maximum, maxLength, maxItems, minItems, enum: node.enum };
  if (!partial) schema.required = node.required;
  if (items) schema.items = toSchema(items, partial);
  const choices = node.oneOf ?? node.anyOf;
  if (choices) schema.anyOf = choices.map((each) => toSchema(each, partial, closed && !properties));
  if (allOf) schema.allOf = allOf.map((each) => toSchema(each, partial, false));
  if (properties) {
    const entries = Object.entries(properties).map(([name, each]) => [
      name,
      toSchema(each, partial),
    ]);
    schema.properties = Object.fromEntries(entries);
    if (closed && !allOf && !node.additionalProperties) schema.additionalProperties = false;
  }
  const defined = JSON.parse(JSON.stringify(schema));
  return node.nullable ? { anyOf: [{ type: 'null' }, defined] } : defined;
}

function faultsIn(value, node, name, partial = false) {
  if (!validators.has(node)) validators.set(node, ajv.compile(toSchema(node, partial)));
  const validate = validators.get(node);
  if (validate(value)) return [];
  return validate.errors.map(
    ({ instancePath, message, params }) =>
      `${name}${instancePath} ${message} ${JSON.stringify(params)}`,
  );
}

/** The operation that a request is for, its typed parameters, and how it departs from the description. */
export function readRequest(method, url, body) {
  if (!description) load();
  const parts = url.pathname.split('/');
  const route = routes.find(
    (each) =>
      each.methods[method.toLowerCase()] &&
      each.parts.length === parts.length &&
      each.parts.every((part, index) => part.startsWith('{') || part === parts[index]),
  );
  if (!route) return { faults: ['GitHub has no such operation'] };

  const operation = route.methods[method.toLowerCase()];
  const given = Object.fromEntries(url.searchParams);
  route.parts.forEach((part, index) => {
    if (part.startsWith('{')) given[part.slice(1, -1)] = decodeURIComponent(parts[index]);
  });
  const declared = (operation.parameters ?? []).map(follow);
  const faults = declared
    .filter((each) => each.required && !given[each.name])
    .map(({ name }) => `${name} is missing`);
  const parameters = {};
  for (const [name, text] of Object.entries(given)) {
    const schema = declared.find((each) => each.name === name)?.schema;
    parameters[name] =
      follow(schema)?.type === 'integer' && /^\d+$/.test(text) ? Number(text) : text;
    faults.push(
      ...(schema ? faultsIn(parameters[name], schema, name) : [`${name} is not a parameter`]),
    );
  }

  const expected = follow(operation.requestBody);
  const schema = expected?.content['application/json']?.schema;
  if (body === undefined && expected?.required) faults.push('the body is missing');
  if (body !== undefined)
    faults.push(...(schema ? faultsIn(body, schema, 'body') : ['it takes no body']));
  return { operation, parameters, faults };
}

/** How one of the stand-in's own replies departs from the description. */
export function replyFaults(operation, status, body) {
  const reply = follow(operation.responses[status]);
  if (!reply) return [`the stand-in answered ${status}, which is not described`];
  const schema = reply.content?.['application/json']?.schema;
  return schema ? faultsIn(body, schema, "the stand-in's reply", true) : [];
}
