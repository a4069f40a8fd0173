import type { Running, ServiceContext } from '@bloom/event-log';

interface Service {
  start(context: ServiceContext): Promise<Running & { url?: string }>;
}

/** The one place that imports services. */
export const services: Record<ServiceName, () => Promise<Service>> = {
  ingress: () => import('@bloom/ingress'),
  orchestrator: () => import('@bloom/orchestrator'),
  'agent-runner': () => import('@bloom/agent-runner'),
  'git-worker': () => import('@bloom/git-worker'),
  notifier: () => import('@bloom/notifier'),
  projection: () => import('@bloom/projection'),
};

/** For when no runner is to follow a killed one, and end what it left running. */
export const endAbandonedProcesses = async (home: string) =>
  (await import('@bloom/agent-runner')).endAbandonedProcesses(home);

/** The path of the module that checks of a page import. */
export const browserModule = async () => (await import('@bloom/agent-runner')).BROWSER_MODULE;

/**
 * In the order that `up` starts them. They stop in reverse, so that agents can report to the last;
 * and a taken port is found before any agent has begun.
 */
export const SERVICE_NAMES = [
  'orchestrator',
  'projection',
  'ingress',
  'notifier',
  'git-worker',
  'agent-runner',
] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

/** How long they have to stop, all told, before the process ends without them. */
export const STOP_MS = 60_000;
