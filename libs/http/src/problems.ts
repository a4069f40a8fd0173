import { STATUS_CODES } from 'node:http';
import {
  type Fault,
  type Problem,
  type Refusal,
  RefusalError,
  shortageBehind,
  SHORTAGES,
} from '@bloom/contracts';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { hasZodFastifySchemaValidationErrors } from 'fastify-type-provider-zod';

export const PROBLEM_TYPE = 'application/problem+json';
const MOST_FAULTS_SHOWN = 10;

/** Thrown by a handler to answer with a problem document. `detail` says what to do. */
export class HttpProblem extends Error {
  override readonly name = 'HttpProblem';

  constructor(
    readonly status: number,
    detail: string,
    options?: ErrorOptions,
  ) {
    super(detail, options);
  }
}

/** A problem with some fields of a request. A form can then name each field in its own words. */
export class FieldsProblem extends HttpProblem {
  readonly faults: Fault[];

  constructor(status: number, all: Fault[]) {
    const faults = all.slice(0, MOST_FAULTS_SHOWN);
    const lines = faults.map(({ field, message }) => `${field}: ${message}`);
    const more = all.length - faults.length;
    super(status, [...lines, ...(more ? [`and ${more} more`] : [])].join('\n'));
    this.faults = faults;
  }
}

const STATUS: Record<Refusal['code'], number> = {
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  invalid: 422,
};

export const refusalProblem = ({ code, message }: Refusal) =>
  new HttpProblem(STATUS[code], message);

function explain(error: FastifyError, request: FastifyRequest): HttpProblem {
  if (error instanceof RefusalError) return refusalProblem(error);
  const own = error instanceof HttpProblem ? error : undefined;
  const shortage =
    (own?.status ?? error.statusCode ?? 500) >= 500 && shortageBehind(own ? own.cause : error);
  if (shortage) {
    const detail = [SHORTAGES[shortage], own?.message ?? 'This was not stored.'].join(' ');
    return new HttpProblem(507, detail, { cause: error });
  }
  if (own) return own;
  if (hasZodFastifySchemaValidationErrors(error)) {
    const faults = error.validation.map(({ instancePath, message }) => {
      const field = instancePath.slice(1).replaceAll('/', '.') || error.validationContext;
      return { field: String(field), message: String(message) };
    });
    return new FieldsProblem(400, faults);
  }
  if (error.statusCode === 413) {
    const limit = request.routeOptions.bodyLimit / 2 ** 20;
    return new HttpProblem(413, `This route takes at most ${limit} MiB. Send less at a time.`);
  }
  if (error.statusCode === 415) {
    return new HttpProblem(415, 'Send JSON, with the header Content-Type: application/json.');
  }
  if (error.statusCode && error.statusCode < 500) {
    return new HttpProblem(error.statusCode, error.message);
  }
  request.log.error({ err: error, route: request.routeOptions.url }, 'A request failed');
  return new HttpProblem(500, `Bloom failed. Its log has the cause, under ${request.id}.`);
}

/** Turns any error into an RFC 9457 document. What was not meant for the caller stays in the log. */
export function answerWithProblems(
  error: FastifyError,
  request: FastifyRequest,
  reply: FastifyReply,
): void {
  const explained = explain(error, request);
  const { status, message: detail, cause } = explained;
  if (cause) request.log.warn({ err: cause }, detail);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (status === 503) reply.header('retry-after', '1');
  const title = STATUS_CODES[status] ?? 'Error';
  const faults = explained instanceof FieldsProblem ? explained.faults : undefined;
  const problem: Problem = { type: 'about:blank', title, status, detail, faults };
  reply.code(status).type(PROBLEM_TYPE).send(JSON.stringify(problem));
}
