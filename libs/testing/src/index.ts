export * from './nats.ts';
export * from './scratch.ts';
