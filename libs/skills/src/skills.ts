import { type Environment, homeLayout, SettingsError } from '@bloom/settings';
import { BASELINES, type SkillRole } from './baselines.ts';
import { findSkills, readSkill } from './registry.ts';

/** `text` is for the start of the role's prompt. */
export type Skills = Record<SkillRole, { names: string[]; text: string }>;

const ROLES = Object.keys(BASELINES) as SkillRole[];

/** `name` is for every role, and `role:name` for one. */
function readEntry(entry: string) {
  const colon = entry.indexOf(':');
  return {
    role: colon < 0 ? undefined : entry.slice(0, colon).trim(),
    name: entry.slice(colon + 1).trim(),
  };
}

/**
 * Each role's baseline, then what `BLOOM_AGENT_SKILLS` adds, sorted, so that the order of the
 * variable never costs a cached prefix. Throws a `SettingsError` that names all that is unknown.
 */
export function loadSkills(env: Pick<Environment, 'BLOOM_HOME' | 'BLOOM_AGENT_SKILLS'>): Skills {
  const own = homeLayout(env.BLOOM_HOME).skills;
  const files = findSkills(own);
  const entries = (env.BLOOM_AGENT_SKILLS ?? '').toLowerCase().split(',');
  const added = entries.filter((entry) => entry.trim()).map(readEntry);

  const problems = added.flatMap(({ role, name }) => [
    ...(role === undefined || Object.hasOwn(BASELINES, role)
      ? []
      : [`There is no role "${role}".`]),
    ...(files.has(name) ? [] : [`There is no skill "${name}".`]),
  ]);
  if (problems.length > 0) {
    const lines = [
      `BLOOM_AGENT_SKILLS: ${problems.join(' ')}`,
      `The skills are ${[...files.keys()].sort().join(', ')}. Add your own as NAME.md in ${own}.`,
      `To give one to a single role, write ROLE:NAME. The roles are ${ROLES.join(', ')}.`,
    ];
    throw new SettingsError(lines.join('\n  '));
  }

  function skillsOf(role: SkillRole) {
    const more = added.filter((entry) => (entry.role ?? role) === role).map(({ name }) => name);
    const names = [...new Set([...BASELINES[role], ...more.sort()])];
    const sections = names.map(
      (name) => `# Skill: ${name}\n\n${readSkill(files.get(name) ?? name)}`,
    );
    return { names, text: sections.join('\n\n') };
  }
  return Object.fromEntries(ROLES.map((role) => [role, skillsOf(role)])) as Skills;
}
