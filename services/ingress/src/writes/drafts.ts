import { aggregates, type DraftUpload, type RouteResponse, token } from '@bloom/contracts';
import { putBlob } from '@bloom/event-log';
import { HttpProblem } from '@bloom/http';
import { ImageAllowance, imageTypeOf } from '@bloom/plan-file';
import { notStored, submit } from './submit.ts';
import type { Write } from './write.ts';

/** The bytes go to the object store, under the project, so that they are deleted with it. */
async function storeImages({ log, params, body }: Write<DraftUpload>) {
  const allowance = new ImageAllowance();
  const checked = [];
  for (const { path, base64 } of body.files.images ?? []) {
    const bytes = Buffer.from(base64, 'base64');
    const refused = (why: string) => new HttpProblem(422, `${path} cannot be read: ${why}.`);
    const mediaType = await imageTypeOf(bytes);
    if (!mediaType) throw refused('it is not a PNG, JPEG, GIF or WebP image');
    const problem = await allowance.take(bytes.length, () => bytes);
    if (problem) throw refused(problem);
    checked.push({ path, mediaType, bytes });
  }

  const images = [];
  for (const { bytes, ...image } of checked) {
    const content = await putBlob(log, aggregates.project(params.id), bytes).catch(notStored);
    images.push({ ...image, content });
  }
  return images.length > 0 ? images : undefined;
}

export async function requestDraft(
  write: Write<DraftUpload>,
): Promise<RouteResponse<'requestDraft'>> {
  const draft = `d-${token(write.key, 12)}`;
  const files = { ...write.body.files, images: await storeImages(write) };
  const data = { ...write.body, files, draft };
  return { ...(await submit(write, { type: 'RequestDraft', data })), draft };
}
