import { programOf, type ProjectSettings, roleOfKind } from '@bloom/contracts';
import type { Task } from '../tasks/state.ts';

export const peopleOf = (settings: ProjectSettings) =>
  settings.collaborators.filter(({ name }) => !programOf(settings, name));

export const isPerson = (settings: ProjectSettings, name: string) =>
  peopleOf(settings).some((person) => person.name === name);

export const roleFor = ({ spec }: Task) => roleOfKind(spec.kind);
