export * from './environment.ts';
export * from './home.ts';
