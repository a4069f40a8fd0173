import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';

/** The dashboard as the build left it, beside the bundle. */
export function serveDashboardFiles(app: FastifyInstance): void {
  void app.register(fastifyStatic, {
    root: fileURLToPath(new URL('./assets/dashboard', import.meta.url)),
    prefix: '/static/',
    index: false,
    preCompressed: true,
    // Only a built Bloom has the folder.
    suppressWarning: true,
    maxAge: '1y',
    immutable: true,
  });
}
