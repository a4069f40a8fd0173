// What a person has changed in a card of settings, and the request that saves just that.
import type { Project, SettingsChange } from '../api/resources.ts';

export interface Setting {
  /** As in `['maxAgents']` or `['repos', 'shop', 'grants', 'env']`. */
  path: string[];
  /** What is in force. */
  value: unknown;
  /** The same, as its control holds it. */
  text: string;
  read: (text: string) => unknown;
}

export interface Edit {
  text: string;
  /** What was in force when the person began to change it. */
  over: Pick<Setting, 'text' | 'value'>;
}

/** By `nameOf`. */
export type Edits = Partial<Record<string, Edit>>;

/** Its place in the request, by which a refusal names it. A card has the settings of one repo at most. */
export const nameOf = ({ path }: Setting) =>
  (path[0] === 'repos' ? ['repos', 0, ...path.slice(2)] : ['settings', ...path]).join('.');

/** An edit that says what is in force is none. */
export function editOf(setting: Setting, edits: Edits): Edit | undefined {
  const edit = edits[nameOf(setting)];
  return edit?.text === setting.text ? undefined : edit;
}

export function typed(setting: Setting, text: string, edits: Edits): Edits {
  const over = editOf(setting, edits)?.over ?? { text: setting.text, value: setting.value };
  return { ...edits, [nameOf(setting)]: text === setting.text ? undefined : { text, over } };
}

export const discarded = (setting: Setting, edits: Edits) => typed(setting, setting.text, edits);

/** Someone else has changed it since the person began to. */
export function isOvertaken(setting: Setting, edits: Edits): boolean {
  const edit = editOf(setting, edits);
  return edit !== undefined && edit.over.text !== setting.text;
}

/** The person has seen the other change, and wants their own in its place. */
export const insisted = (setting: Setting, edits: Edits) =>
  typed(setting, editOf(setting, edits)?.text ?? setting.text, discarded(setting, edits));

/** What is left once `saved` is written: only what was typed while it was on its way. */
export const afterSaving = (saved: Edits, edits: Edits): Edits =>
  Object.fromEntries(
    Object.entries(edits).filter(([name, edit]) => edit?.text !== saved[name]?.text),
  );

type Tree = Record<string, unknown>;

const withValue = (tree: Tree, [key = '', ...rest]: string[], value: unknown): Tree => ({
  ...tree,
  [key]: rest.length > 0 ? withValue((tree[key] ?? {}) as Tree, rest, value) : value,
});

export function requestFor(settings: Setting[], edits: Edits): SettingsChange {
  let own: Tree = {};
  let repo: Tree | undefined;
  const expected = [];
  for (const setting of settings) {
    const edit = editOf(setting, edits);
    if (!edit) continue;
    const { path } = setting;
    const value = setting.read(edit.text);
    if (path[0] === 'repos') repo = withValue(repo ?? { name: path[1] }, path.slice(2), value);
    else own = withValue(own, path, value);
    expected.push({ path, value: edit.over.value ?? null });
  }
  return { settings: own, repos: repo ? [repo] : [], expected } as SettingsChange;
}

/** What saving would cut short, so that the person is asked first. */
export function interruptionBy(
  { settings, repos = [] }: SettingsChange,
  { spentUsd, taskCounts }: Pick<Project, 'spentUsd' | 'taskCounts'>,
): string | undefined {
  if ((settings?.budgetUsd ?? Infinity) <= spentUsd)
    return 'That leaves nothing to spend. Running agents stop, and work waits for a higher budget.';
  if (repos.length > 0 && taskCounts.in_progress)
    return 'Tasks are under way. A verify or a check that is running stops, and starts again with what you save.';
}
