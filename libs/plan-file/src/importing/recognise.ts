export const FORMAT_NAMES = { 'task-master': 'Task Master', 'spec-kit': 'Spec Kit' } as const;
export type ImportFormat = keyof typeof FORMAT_NAMES;

/** A checkbox or a heading, and then an id such as T001. */
const SPEC_KIT_TASK =
  /^[ \t\u00A0]*(?:(?:#{1,6} +)?(?:[-*+]|\d+[.)])?\s{0,4}\[.?\]|#{2,6})\s{0,4}[*~`[]{0,5}T(?:ASK)?-?\d/m;

/** Which tool wrote this text, if either did. */
export function formatOf(written: string): ImportFormat | null {
  const text = written.trimStart();
  if (/^tasks:/m.test(text)) return null;
  if (SPEC_KIT_TASK.test(text)) return 'spec-kit';
  return isTaskMasters(text) ? 'task-master' : null;
}

const valueAt = (value: unknown, key: string): unknown => Reflect.get(Object(value), key);

function isTaskMasters(text: string): boolean {
  let file: object;
  try {
    file = Object(JSON.parse(text)) as object;
  } catch {
    // A broken file counts, so that importing it names the fault.
    return /"(?:dependencies|testStrategy)"\s*:/.test(text) && /"tasks"\s*:/.test(text);
  }
  const tasks = valueAt(file, 'tasks');
  if (!Array.isArray(tasks)) {
    return Object.values(file).some((tag) => Array.isArray(valueAt(tag, 'tasks')));
  }
  // JSON is YAML too, so this may be a plan of Bloom's.
  const has = (...keys: string[]) =>
    tasks.some((task) => keys.some((key) => valueAt(task, key) !== undefined));
  const isPending = tasks.some((task) => valueAt(task, 'status') === 'pending');
  return (
    (isPending || has('dependencies', 'details', 'testStrategy')) &&
    !has('instructions', 'depends_on', 'repo')
  );
}
