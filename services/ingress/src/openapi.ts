import swagger from '@fastify/swagger';
import { Graph, Problem, type Route, type RouteName } from '@bloom/contracts';
import { PROBLEM_TYPE } from '@bloom/http';
import type { FastifyInstance, FastifySchema } from 'fastify';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { z } from 'zod';

// A schema that refers to itself needs a name, or the description holds a reference to nothing.
z.globalRegistry.add(Graph.shape.channels.valueType.shape.initial.unwrap(), { id: 'Json' });

const WriteHeaders = z.looseObject({
  'idempotency-key': z
    .string()
    .min(1)
    .max(255)
    .optional()
    .describe(
      'Sent again with the same request, it gives the first outcome and does nothing more.',
    ),
});
const StreamHeaders = z.looseObject({
  'last-event-id': z.string().optional().describe('Resume after this event.'),
});

const content = (description: string, type: string, schema: z.ZodType) => ({
  description,
  content: { [type]: { schema } },
});

/** The one schema by which a route is both checked and described. */
export function schemaOf(name: RouteName, route: Route): FastifySchema {
  const { summary, query, body, response, stream, agents } = route;
  return {
    operationId: name,
    summary,
    ...(agents && { description: "Open to an agent's token, within its own project." }),
    ...(route.operator && { description: 'For the operator alone.' }),
    ...(route.open && { security: [] }),
    ...(query && { querystring: query }),
    ...(body && { body }),
    ...(route.method !== 'GET' && !route.ingress && { headers: WriteHeaders }),
    ...(stream && { headers: StreamHeaders }),
    response: {
      200: stream
        ? content('Server-sent events, each with this as its data', 'text/event-stream', response)
        : content('Done', route.file ?? 'application/json', response),
      default: content('An RFC 9457 problem document', PROBLEM_TYPE, Problem),
    },
  };
}

/** Serves a description of every route that is added after this. */
export async function describeApi(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Bloom', version: '1' },
      components: {
        securitySchemes: {
          token: { type: 'http', scheme: 'bearer' },
          session: {
            type: 'apiKey',
            in: 'cookie',
            name: 'bloom_session',
            description: 'A write also needs the header X-CSRF-Token.',
          },
        },
      },
      security: [{ token: [] }, { session: [] }],
    },
    transform: jsonSchemaTransform,
    transformObject: jsonSchemaTransformObject,
  });
  app.get('/api/openapi.json', { schema: { summary: 'Describe this API' } }, () => app.swagger());
}
