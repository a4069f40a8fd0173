import { aggregates, type Effect } from '@bloom/contracts';
import { deciderOf } from '../kernel/decider.ts';
import { probe, send } from '../kernel/process.ts';

/** The projects that follow one GitHub repo. The last to be bound takes its labelled issues. */
export interface BindingState {
  name: string;
  projects: string[];
  revision: number;
}

export const binding = deciderOf<BindingState>({
  name: 'A repo binding',
  initialState: () => ({ name: '', projects: [], revision: 0 }),

  evolve(state, { type, data }) {
    if (type !== 'ProjectBound' && type !== 'ProjectUnbound') return state;
    const others = state.projects.filter((project) => project !== data.project);
    const revision = state.revision + 1;
    if (type === 'ProjectUnbound') return { ...state, projects: others, revision };
    return { name: data.name, projects: [...others, data.project], revision };
  },

  commands: {
    BindProject(recorder, data) {
      if (recorder.state.projects.at(-1) !== data.project) recorder.emit('ProjectBound', data);
    },
    UnbindProject(recorder, data) {
      if (recorder.state.projects.includes(data.project)) recorder.emit('ProjectUnbound', data);
    },
    ReceiveWebhook(recorder, data) {
      if (recorder.state.projects.length > 0) recorder.emit('WebhookReceived', data);
    },
  },

  effects: ({ name, projects, revision }, { type }) =>
    projects.map((project): Effect => {
      if (type === 'WebhookReceived') return probe(project);
      const adopts = project === projects.at(-1);
      return send(aggregates.project(project), 'NoteAdopter', { name, adopts, revision });
    }),
});
