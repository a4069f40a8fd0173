import { hostname } from 'node:os';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';

export interface Identity {
  /** `bloom-<service>`, or `bloom` where one process runs them all. */
  name: string;
  version: string;
}

/** `OTEL_SERVICE_NAME` and `OTEL_RESOURCE_ATTRIBUTES` win. */
export const resourceOf = ({ name, version }: Identity) =>
  resourceFromAttributes({
    'service.name': name,
    'service.version': version,
    // Replicas that shared one would overwrite each other's series.
    'service.instance.id': `${hostname()}-${process.pid}`,
    'host.name': hostname(),
  }).merge(detectResources({ detectors: [envDetector] }));
