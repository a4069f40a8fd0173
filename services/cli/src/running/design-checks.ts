import type { Surface } from '@bloom/contracts';
import type { Environment } from '@bloom/settings';
import { loadSkills } from '@bloom/skills';
import which from 'which';
import type { Finding } from './checks.ts';

const off = (surface: Surface): Finding => ({
  status: 'ok',
  detail: `Off. Add ${surface} to design_surfaces to use it.`,
});

export function checkSkills(env: Environment): Finding {
  const lines = Object.entries(loadSkills(env)).map(
    ([role, { names }]) => `${role}: ${names.join(', ')}`,
  );
  return { status: 'ok', detail: lines.join('\n') };
}

/** It asks Figma nothing, since what a token may do depends on the file. */
export function checkFigma(env: Environment, surfaces: Surface[]): Finding {
  if (!surfaces.includes('ux_preview')) return off('ux_preview');
  return env.BLOOM_FIGMA_TOKEN
    ? { status: 'ok', detail: `A token, for ${new URL(env.BLOOM_FIGMA_API_URL).host}.` }
    : { status: 'warning', detail: 'No frames are exported until BLOOM_FIGMA_TOKEN is set.' };
}

export async function checkBlender(env: Environment, surfaces: Surface[]): Promise<Finding> {
  if (!surfaces.includes('asset_render')) return off('asset_render');
  const path = await which(env.BLOOM_BLENDER, { nothrow: true });
  if (path) return { status: 'ok', detail: `At ${path}.` };
  const remedy = 'Install it, or set BLOOM_BLENDER to its path.';
  return { status: 'warning', detail: `Not found as "${env.BLOOM_BLENDER}". ${remedy}` };
}
