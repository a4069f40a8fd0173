import { BlobRef, type JobInput, type JobResult, type Scene, token } from '@bloom/contracts';
import { type JobContext, putBlob } from '@bloom/event-log';
import { projectOf, runnerFor } from '../../credentials.ts';
import type { Runner } from '../../runner.ts';
import { Showing } from '../pictures.ts';
import { findBlender, renderScene } from './blender.ts';

/** Each picture is recorded as it is made, so a repeat, on any host, renders only what is missing. */
export async function renderAssets(
  shared: Runner,
  { design, hash }: JobInput<'ShowStudies'>,
  job: JobContext,
): Promise<JobResult<'ShowStudies'>> {
  const studies = design.studies.flatMap(({ scene, ...study }) =>
    scene ? { ...study, scene } : [],
  );
  if (studies.length === 0) return { pictures: [], note: 'No study has a scene to render.' };
  // The project decides whether a sandbox is required; its stored variables are not Blender's.
  const runner = { ...(await runnerFor(shared, projectOf(job))), variables: {} };
  const blender = await findBlender(runner);
  const { log } = runner;
  const renders = await log.bucket('renders');

  async function pictureOf(study: string, scene: Scene): Promise<BlobRef> {
    const key = `${job.aggregate}.${token(`${hash} ${study}`)}`;
    const entry = await renders.get(key);
    const known = entry?.operation === 'PUT' && BlobRef.parse(entry.json());
    const stored = known && (await log.objects.info(known.name));
    if (stored && !stored.deleted) return known;
    const png = await renderScene(runner, blender, scene, job.signal);
    const image = await putBlob(log, job.aggregate, png);
    await renders.put(key, JSON.stringify(image));
    return image;
  }

  const showing = new Showing();
  for (const { id, name, scene } of studies) {
    await showing.attempt(`Study ${id}`, async () => {
      const image = await pictureOf(id, scene);
      showing.pictures.push({ title: name, study: id, image, url: null });
    });
  }
  return showing.result();
}
