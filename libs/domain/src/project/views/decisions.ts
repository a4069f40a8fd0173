import type { DecisionView } from '@bloom/contracts';
import { builtOn, onRecord } from '../../processes/decisions/binding.ts';
import type { ProjectState } from '../state.ts';

export const decisionViews = (state: ProjectState): DecisionView[] =>
  onRecord(state).map((record) => ({ ...record, builtOn: builtOn(state, record.key) }));
