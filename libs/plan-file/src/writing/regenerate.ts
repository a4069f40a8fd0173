import { isDeepStrictEqual } from 'node:util';
import type { TaskSpec } from '@bloom/contracts';
import { editYaml, isMapping, parseYaml, type YamlFile } from '@bloom/settings';
import { type Document, isNode, isScalar, isSeq, visit, type YAMLMap, YAMLSeq } from 'yaml';
import { PLAN_LIMITS } from '../limits.ts';
import { outline, type Outlined } from '../reading/outline.ts';
import { checkPlan } from '../reading/plan.ts';
import type { Surroundings } from '../reading/repos.ts';
import { byId } from '../syncing/baseline.ts';
import { taskNodes } from './task-nodes.ts';

/** The keys that the Product Owner writes. Every other key is a person's, or Bloom's. */
function drafted(spec: TaskSpec) {
  return {
    title: spec.title,
    phase: spec.phase,
    repo: spec.repo,
    depends_on: spec.dependsOn,
    checkpoint: spec.checkpoint ? 'true' : undefined,
    paths: spec.paths,
    instructions: spec.instructions,
    acceptance_criteria: spec.acceptanceCriteria,
  };
}

const isUnset = (value: string | string[] | undefined) => !value?.length;

/**
 * A plan file's text with `specs` as its tasks. A task that stays keeps its status, its notes, its
 * parent, its comments and every key that a draft does not speak of.
 */
export function regenerate(current: YamlFile, specs: TaskSpec[], around: Surroundings) {
  const yaml = isMapping(current.value)
    ? current
    : parseYaml('tasks:\n', current.file, PLAN_LIMITS);
  const written = byId(outline(yaml.value));
  const meant = byId(checkPlan(yaml, around).plan?.tasks.map(({ spec }) => spec) ?? []);
  const staying = new Set(specs.map(({ id }) => id));

  return editYaml(yaml, (document) => {
    const reusable = reusableNodes(document);
    const nodes = new Map<string, YAMLMap>();
    for (const spec of specs) {
      const old = written.get(spec.id);
      const { subtasks: _placedBelow, ...keys } = old?.raw ?? { id: spec.id };
      const node = reusable.get(spec.id) ?? document.createNode(keys, UNSHARED);
      update(document, node, spec, old, meant.get(spec.id));
      nodes.set(spec.id, node);
    }

    const parentOf = ({ id }: TaskSpec) => {
      let parent = written.get(id)?.parent;
      while (parent && !staying.has(parent.id)) parent = parent.parent;
      return parent?.id;
    };
    const lists = new Map<string | undefined, unknown[]>();
    for (const spec of specs) {
      const list = lists.get(parentOf(spec)) ?? [];
      list.push(nodes.get(spec.id));
      lists.set(parentOf(spec), list);
    }
    for (const [id, node] of nodes) {
      const subtasks = lists.get(id);
      if (subtasks) setList(node, 'subtasks', subtasks);
      else if (written.get(id)?.subtasks.length) node.delete('subtasks');
    }
    setList(document.contents as YAMLMap, 'tasks', lists.get(undefined) ?? []);
  });
}

const UNSHARED = { aliasDuplicateObjects: false };

/** None where tasks hold anchors: to move, change or drop one of those would change other tasks. */
function reusableNodes(document: Document): Map<string, YAMLMap> {
  const tasks = document.get('tasks', true);
  let shares = !isSeq(tasks);
  if (isNode(tasks)) {
    visit(tasks, {
      Value: (_, node) => void (shares ||= node.anchor !== undefined),
      Alias: (key) => void (shares ||= typeof key === 'number'),
    });
  }
  return shares ? new Map<string, YAMLMap>() : taskNodes(document as Document.Parsed);
}

/** A key is left alone where it already says, or the task already inherits, what the draft does. */
function update(
  document: Document,
  node: YAMLMap,
  spec: TaskSpec,
  old?: Outlined,
  meant?: TaskSpec,
) {
  const before: Record<string, string | string[] | undefined> = meant ? drafted(meant) : {};
  for (const [key, value] of Object.entries(drafted(spec))) {
    const says = (other: unknown) => isDeepStrictEqual(value, other);
    if (says(before[key]) || says(old?.raw[key])) continue;
    if (isUnset(value)) {
      if (old?.raw[key]?.length !== 0) node.delete(key);
    } else {
      const flow = key === 'depends_on' || key === 'paths';
      node.set(key, document.createNode(value, { ...UNSHARED, flow }));
    }
    if (!old && key === 'title') node.set('status', 'todo');
  }
  if (!old) node.spaceBefore = true;
}

function setList(owner: YAMLMap, key: string, items: unknown[]): void {
  const old: unknown = owner.get(key, true);
  const list = isSeq(old) ? old : new YAMLSeq();
  if (isScalar(old)) list.commentBefore = old.comment;
  if (list.items.length === 0) list.flow = false;
  list.items = items;
  if (isNode(items[0])) items[0].spaceBefore = false;
  owner.set(key, list);
}
