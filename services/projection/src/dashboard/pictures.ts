import type { TaskView } from '@bloom/contracts';
import { getBlob } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import type { Read } from '../reads/handlers.ts';

async function designOf({ resources, params }: Read<unknown>) {
  return (JSON.parse(await resources.one('tasks', params.id, params.task)) as TaskView).design;
}

export async function readWireframe(read: Read<unknown>): Promise<Buffer> {
  const { study: id } = read.params;
  const study = (await designOf(read))?.studies.find((each) => each.id === id);
  if (!study) throw new HttpProblem(404, `The task has no study ${JSON.stringify(id)}.`);
  return Buffer.from(study.wireframe);
}

/** Only what the task itself lists, so that no other stored object can be asked for. */
export async function readPicture(read: Read<unknown>): Promise<Buffer> {
  const { picture: hash } = read.params;
  const picture = (await designOf(read))?.surfaces
    .flatMap(({ pictures }) => pictures)
    .find(({ image }) => image.name.split('/').at(-1) === hash);
  if (!picture) throw new HttpProblem(404, `The task has no picture ${JSON.stringify(hash)}.`);
  return getBlob(read.log, picture.image);
}
