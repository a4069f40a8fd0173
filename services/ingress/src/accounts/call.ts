import type { RouteName, RouteResponse, Routes } from '@bloom/contracts';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { z } from 'zod';
import type { Write } from '../writes/write.ts';
import type { IdentityProvider } from './provider.ts';

/** A request to a route that ingress answers by itself. */
export interface Call<Body = unknown> extends Write<Body> {
  provider: IdentityProvider | null;
  request: FastifyRequest;
  reply: FastifyReply;
}

export type OwnName = {
  [N in RouteName]: Routes[N] extends { ingress: true } ? N : never;
}[RouteName];

export type Handler<N extends OwnName> = (
  call: Call<Routes[N] extends { body: infer Body } ? z.infer<Body> : unknown>,
) => Promise<RouteResponse<N>>;

export const listOf = <T>(items: T[]) => ({ items, next: null });

/** The server has parsed it by its route's schema. */
export const queryOf = <N extends OwnName>({ request }: Call) =>
  request.query as Routes[N] extends { query: infer Query } ? z.infer<Query> : never;
