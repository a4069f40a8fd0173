export * from './nats.ts';
export * from './scratch.ts';
export * from './messages-server.ts';
