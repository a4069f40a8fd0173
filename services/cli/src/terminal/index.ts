export * from './errors.ts';
export * from './lazy.ts';
export * from './output.ts';
export * from './prompts.ts';
export * from './table.ts';
export * from './text.ts';
