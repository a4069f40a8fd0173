import { JobFailure, type JobInput, type JobResult } from '@bloom/contracts';
import type { JobContext } from '@bloom/event-log';
import { Secrets } from '@bloom/sandbox';
import type { Runner } from '../runner.ts';
import { renderAssets } from './blender/render-assets.ts';
import { previewInFigma } from './figma/preview.ts';

const SURFACES = { ux_preview: previewInFigma, asset_render: renderAssets };

/** A surface's own words end up in the log and on an issue, so they are redacted here. */
export async function showStudies(
  runner: Runner,
  input: JobInput<'ShowStudies'>,
  job: JobContext,
): Promise<JobResult<'ShowStudies'>> {
  const { redact } = new Secrets(runner);
  try {
    const { pictures, note } = await SURFACES[input.surface](runner, input, job);
    return { pictures, note: redact(note) };
  } catch (error) {
    if (!(error instanceof JobFailure)) throw error;
    throw new JobFailure({ ...error.failure, message: redact(error.message) });
  }
}
