import { Correlation, RuntimeReadiness } from '../runtime.ts';
import { None, page, read } from './route.ts';

export const runtimeRoutes = {
  getRuntimeReadiness: {
    ...read(
      '/api/runtime/readiness',
      'Check the orchestration runtime, calling no model',
      None,
      RuntimeReadiness,
    ),
    operator: true,
    ingress: true,
  },
  listRuntimeCalls: {
    ...read(
      '/api/projects/:id/runtime-calls',
      "List a project's node runs on the OpenClaw gateway",
      None,
      page(Correlation),
    ),
    ingress: true,
  },
} as const;
