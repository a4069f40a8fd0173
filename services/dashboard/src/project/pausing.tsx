import { Pause, Play } from 'lucide-react';
import { useState } from 'react';
import { useWrite } from '../api/cache.ts';
import { api, at, result } from '../api/client.ts';
import { useTasks } from '../api/reads.ts';
import type { Project } from '../api/resources.ts';
import { Dialog } from '../controls/dialog.tsx';
import { Form } from '../controls/form.tsx';
import { Failure } from '../controls/states.tsx';
import { isWorking } from '../tasks/standing.ts';

export const isStopped = ({ status }: Project) => status === 'paused' || status === 'archived';

export const mayPauseOrResume = ({ status }: Project) =>
  !['done', 'reverted', 'idle'].includes(status);

export const setGoing = ({ id }: Project, verb: 'pause' | 'resume') =>
  result(api.POST(`/api/projects/{id}/${verb}`, { ...at({ id }), body: {} }));

export function PauseDialog({ project, onClose }: { project: Project; onClose: () => void }) {
  const pause = useWrite(() => setGoing(project, 'pause'), onClose);
  const working = useTasks(project.id).data?.filter(isWorking) ?? [];
  return (
    <Dialog title={`Pause ${project.name}?`} onClose={onClose}>
      <Form write={pause} read={() => undefined} submit="Pause">
        <p>
          Agents, reviews and checks stop where they are, and nothing new starts. Their files are
          kept, and Resume takes the work up again. {working.length > 0 && 'These are at work now:'}
        </p>
        {working.length > 0 && (
          <div className="prose">
            <ul>
              {working.map(({ id, title }) => (
                <li key={id}>{title}</li>
              ))}
            </ul>
          </div>
        )}
      </Form>
    </Dialog>
  );
}

export function PauseButton({ project }: { project: Project }) {
  const [asking, setAsking] = useState(false);
  const resume = useWrite(() => setGoing(project, 'resume'));
  const stopped = isStopped(project);
  return (
    <>
      <button
        aria-busy={resume.isPending}
        onClick={() => (stopped ? resume.mutate() : setAsking(true))}
      >
        {stopped ? <Play size={14} /> : <Pause size={14} />}
        <span className="wide-label">{stopped ? 'Resume' : 'Pause'}</span>
      </button>
      {asking && <PauseDialog project={project} onClose={() => setAsking(false)} />}
      {resume.error && (
        <Dialog title="It could not be resumed" onClose={() => resume.reset()}>
          <Failure error={resume.error} />
        </Dialog>
      )}
    </>
  );
}
