import { aggregates, type Decider, type Effect } from '@bloom/contracts';
import { probe, send } from '../kernel/process.ts';
import { refuse } from '../kernel/recorder.ts';

/** The projects that follow one GitHub repo. The last to be bound takes its labelled issues. */
export interface BindingState {
  name: string;
  projects: string[];
  revision: number;
}

export const binding: Decider<BindingState> = {
  initialState: () => ({ name: '', projects: [], revision: 0 }),

  evolve(state, { type, data }) {
    if (type !== 'ProjectBound' && type !== 'ProjectUnbound') return state;
    const others = state.projects.filter((project) => project !== data.project);
    const revision = state.revision + 1;
    if (type === 'ProjectUnbound') return { ...state, projects: others, revision };
    return { name: data.name, projects: [...others, data.project], revision };
  },

  decide({ projects }, { command: { type, data } }) {
    switch (type) {
      case 'BindProject':
        return projects.at(-1) === data.project ? [] : [{ type: 'ProjectBound', data }];
      case 'UnbindProject':
        return projects.includes(data.project) ? [{ type: 'ProjectUnbound', data }] : [];
      case 'ReceiveWebhook':
        return projects.length > 0 ? [{ type: 'WebhookReceived', data }] : [];
      default:
        return refuse('invalid', `A repo binding takes no ${type}.`);
    }
  },

  effects: ({ name, projects, revision }, { type }) =>
    projects.map((project): Effect => {
      if (type === 'WebhookReceived') return probe(project);
      const adopts = project === projects.at(-1);
      return send(aggregates.project(project), 'NoteAdopter', { name, adopts, revision });
    }),
};
