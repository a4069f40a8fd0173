export * from './bloom.ts';
export * from './git.ts';
export * from './messages-server.ts';
export * from './nats.ts';
export * from './postgres.ts';
export * from './programs.ts';
export * from './scratch.ts';
export * from './product-owner.ts';
